#pragma once

#include <variant>

namespace nightlight {

/// Builds one visitor from several lambdas.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace nightlight

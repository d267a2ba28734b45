#pragma once

#include <initializer_list>
#include <limits>

#include "formats/pbrt/tokenizer.hpp"
#include "math/vector.hpp"

namespace nightlight::pbrt {

struct Parameter {
    std::string type, name;
    SourcePlace place;
    std::vector<double> numbers{};
    /// Truth values are strings too.
    std::vector<Token> strings{};
    bool used = false;

    [[noreturn]] void fail(const std::string& problem) const;
    /// Refuses anything but exactly `count` numbers.
    const std::vector<double>& exactly(size_t count) const;
    const Token& only_string() const;
};

/// The closed range of values that a number may take.
struct Range {
    double low = -std::numeric_limits<double>::infinity(), high = std::numeric_limits<double>::infinity();

    void require(double value, const Parameter& parameter) const;
};

inline constexpr Range not_negative{0};
inline constexpr Range positive{1e-30};

/// A directive's type, such as `"sphere"`, and its parameters. One that nobody asks for is an error.
class Parameters {
public:
    /// `directive` names what is being made in errors.
    Parameters(std::string directive, Token type, Tokenizer& tokens);

    /// Makes `type` the directive's type, for directives that give it as a parameter.
    void set_type(const Token& type) { type_ = type; }
    const SourcePlace& place() const { return type_.place; }
    /// The directive's type, which must be one of `supported`.
    std::string_view type_among(const std::vector<std::string>& supported) const;

    /// Null if absent. If present, it must have one of `types`.
    const Parameter* find(const std::string& name, std::initializer_list<std::string_view> types);
    /// Accepts parameters that have no bearing on the picture.
    void ignore(std::initializer_list<std::string> names);

    double number(const std::string& name, double fallback, Range range = {});
    std::optional<int> integer(const std::string& name, Range range);
    bool flag(const std::string& name, bool fallback);
    Vec3d point(const std::string& name, Vec3d fallback);
    /// Null if absent.
    const Token* string(const std::string& name);

    /// Refuses the first parameter that nobody asked for.
    void finish() const;
    /// For a parameter that is needed but absent. A misspelling of it is reported first.
    [[noreturn]] void fail_missing(const std::string& declaration) const;

private:
    Parameter* take(const std::string& name);

    std::string directive_;
    Token type_;
    std::vector<Parameter> list_;
    std::vector<std::string> asked_;
};

}  // namespace nightlight::pbrt

#include "formats/pbrt/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace nightlight::pbrt {
namespace {

constexpr size_t most_parameters = 256;

Parameter declare(const Token& declaration) {
    std::istringstream words{std::string(declaration.text)};
    std::string type, name, more;
    if (!(words >> type >> name) || words >> more) {
        declaration.place.fail(
            fmt::format("expected a parameter's type and name, such as \"float radius\", but found {}",
                        quoted_text(declaration.text)));
    }
    if (type == "point" || type == "vector" || type == "normal") type += "3";
    return {type, name, declaration.place};
}

void read_value(Tokenizer& tokens, Parameter& parameter) {
    const Token& token = tokens.peek();
    if (token.kind == Token::Kind::string || token.text == "true" || token.text == "false") {
        parameter.strings.push_back(tokens.next());
    } else {
        parameter.numbers.push_back(tokens.next_number());
    }
    if (!parameter.strings.empty() && !parameter.numbers.empty()) {
        parameter.fail("mixes numbers and strings; is a ']' missing?");
    }
}

}  // namespace

void Parameter::fail(const std::string& problem) const { place.fail(fmt::format("{} {}", quoted_text(name), problem)); }

const std::vector<double>& Parameter::exactly(size_t count) const {
    if (numbers.size() != count) {
        fail(fmt::format("needs {} number{}, but has {}", count, count == 1 ? "" : "s", numbers.size()));
    }
    return numbers;
}

const Token& Parameter::only_string() const {
    if (strings.size() != 1) fail(type == "bool" ? "needs true or false" : "needs one string in quotes");
    return strings[0];
}

void Range::require(double value, const Parameter& parameter) const {
    if (value < low) {
        parameter.fail(low == positive.low ? fmt::format("must be above 0, but is {}", value)
                                           : fmt::format("must be at least {}, but is {}", low, value));
    }
    if (value > high) parameter.fail(fmt::format("must be at most {}, but is {}", high, value));
}

Parameters::Parameters(std::string directive, Token type, Tokenizer& tokens)
    : directive_(std::move(directive)), type_(type) {
    while (tokens.peek().kind == Token::Kind::string) {
        Parameter parameter = declare(tokens.next());
        if (std::ranges::count(list_, parameter.name, &Parameter::name) > 0) parameter.fail("is given twice");
        if (list_.size() == most_parameters) {
            parameter.fail(fmt::format("is beyond the limit of {} parameters", most_parameters));
        }
        if (tokens.accept(Token::Kind::open)) {
            while (!tokens.accept(Token::Kind::close)) read_value(tokens, parameter);
        } else {
            read_value(tokens, parameter);
        }
        list_.push_back(std::move(parameter));
    }
}

std::string_view Parameters::type_among(const std::vector<std::string>& supported) const {
    if (std::ranges::find(supported, type_.text) == supported.end()) {
        place().fail(fmt::format("{} {} is not supported (supported: {}){}", directive_, quoted_text(type_.text),
                                 fmt::join(supported, ", "), suggestion(type_.text, supported)));
    }
    return type_.text;
}

Parameter* Parameters::take(const std::string& name) {
    asked_.push_back(name);
    const auto found = std::ranges::find(list_, name, &Parameter::name);
    if (found == list_.end()) return nullptr;
    found->used = true;
    return &*found;
}

const Parameter* Parameters::find(const std::string& name, std::initializer_list<std::string_view> types) {
    const Parameter* found = take(name);
    if (found != nullptr && std::ranges::find(types, found->type) == types.end()) {
        found->fail(fmt::format("cannot be of type {}; use {}", quoted_text(found->type), fmt::join(types, " or ")));
    }
    if (found != nullptr && found->numbers.empty() && found->strings.empty()) found->fail("has no value");
    return found;
}

void Parameters::ignore(std::initializer_list<std::string> names) {
    for (const std::string& name : names) take(name);
}

double Parameters::number(const std::string& name, double fallback, Range range) {
    const Parameter* found = find(name, {"float"});
    if (found == nullptr) return fallback;
    range.require(found->exactly(1)[0], *found);
    return found->numbers[0];
}

std::optional<int> Parameters::integer(const std::string& name, Range range) {
    const Parameter* found = find(name, {"integer"});
    if (found == nullptr) return std::nullopt;
    const double value = found->exactly(1)[0];
    range.require(value, *found);
    if (value != std::floor(value)) found->fail(fmt::format("must be a whole number, but is {}", value));
    return static_cast<int>(value);
}

bool Parameters::flag(const std::string& name, bool fallback) {
    const Parameter* found = find(name, {"bool"});
    if (found == nullptr) return fallback;
    const std::string_view value = found->only_string().text;
    if (value != "true" && value != "false") found->fail("needs true or false");
    return value == "true";
}

Vec3d Parameters::point(const std::string& name, Vec3d fallback) {
    const Parameter* found = find(name, {"point3"});
    if (found == nullptr) return fallback;
    const std::vector<double>& parts = found->exactly(3);
    return {parts[0], parts[1], parts[2]};
}

const Token* Parameters::string(const std::string& name) {
    const Parameter* found = find(name, {"string"});
    return found != nullptr ? &found->only_string() : nullptr;
}

void Parameters::finish() const {
    for (const Parameter& parameter : list_) {
        if (parameter.used) continue;
        parameter.place.fail(fmt::format("unknown or unsupported parameter {} of {} {}{}", quoted_text(parameter.name),
                                         directive_, quoted_text(type_.text), suggestion(parameter.name, asked_)));
    }
}

void Parameters::fail_missing(const std::string& declaration) const {
    const std::string name = declaration.substr(declaration.find(' ') + 1);
    for (const Parameter& parameter : list_) {
        const std::string hint = suggestion(parameter.name, {name});
        if (!parameter.used && !hint.empty()) parameter.fail("is not a known parameter" + hint);
    }
    place().fail(fmt::format("{} {} needs \"{}\"", directive_, quoted_text(type_.text), declaration));
}

}  // namespace nightlight::pbrt

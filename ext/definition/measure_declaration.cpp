#include "definition/measure_declaration.h"

#include <algorithm>
#include <format>

#include "arguments/number.h"
#include "measure/registry.h"
#include "sqlite/names.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

/// The measure that the call at `index` names, if any.
std::optional<MeasureCall> find_called_measure(Tokens tokens, std::size_t index) {
  if (!is_call_at(tokens, index)) return std::nullopt;
  const Token& name = tokens[index];
  const Tokens arguments = get_call_arguments(tokens, index);
  if (name.matches("count")) {
    const bool counts_rows = arguments.empty() || arguments[0].matches("*");
    const bool is_distinct = !counts_rows && arguments[0].matches("distinct");
    if (counts_rows || is_distinct) {
      return MeasureCall{find_measure(counts_rows ? kCountRowsName : kCountDistinctName), {}};
    }
  }
  // With several arguments, these two are SQLite's scalar functions.
  if ((name.matches("min") || name.matches("max")) && split_at_commas(arguments).size() > 1) {
    return std::nullopt;
  }
  if (const MeasureDefinition* found = find_measure(name.text)) return MeasureCall{found, {}};
  return find_statistic_call(name.text);
}

/// An expression over measures, split into those measures and the query that combines them.
struct Rewrite {
  std::vector<std::string> declarations;
  std::string query_expression;
};

Rewrite extract_measures(Tokens tokens) {
  Rewrite rewrite;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].follows_space && i > 0) rewrite.query_expression += ' ';
    const bool is_subquery = tokens[i].matches("(") && i + 1 < tokens.size() &&
                             (tokens[i + 1].matches("select") || tokens[i + 1].matches("with"));
    if (!is_subquery && !find_called_measure(tokens, i)) {
      rewrite.query_expression += tokens[i].text;
      continue;
    }
    std::size_t last = find_closing_parenthesis(tokens, is_subquery ? i : i + 1);
    if (!is_subquery && is_call_at(tokens, last + 1) && tokens[last + 1].matches("filter")) {
      last = find_closing_parenthesis(tokens, last + 2);
    }
    last = std::min(last, tokens.size() - 1);
    std::string text = join_tokens(tokens.subspan(i, last + 1 - i));
    if (!is_subquery) {
      const std::string name = std::format("m{}", rewrite.declarations.size() + 1);
      rewrite.declarations.push_back(std::format("{} AS {}", text, name));
      text = name;
    }
    rewrite.query_expression += text;
    i = last;
  }
  return rewrite;
}

std::string join_declarations(const Rewrite& rewrite) {
  return join(rewrite.declarations, ", ", [](const std::string& text) { return text; });
}

class DeclarationParser {
 public:
  explicit DeclarationParser(Tokens tokens) : tokens_(tokens) {
    result_.text = join_tokens(tokens);
    alias_ = take_alias(tokens_);
  }

  MeasureDeclaration parse() {
    const std::optional<MeasureCall> call = find_called_measure(tokens_, 0);
    if (!call) fail_not_a_measure();
    result_.call = *call;
    const Tokens arguments = get_call_arguments(tokens_, 0);
    parse_clauses(tokens_.subspan(std::min(arguments.size() + 3, tokens_.size())));
    parse_arguments(arguments);
    result_.name = alias_ ? *alias_ : get_default_name();
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string quote_argument() const { return quote_text(result_.text); }

  [[noreturn]] void fail_not_a_measure() const {
    if (const Rewrite rewrite = extract_measures(tokens_); !rewrite.declarations.empty()) {
      fail("{} is an expression over measures; declare {}, and compute {} in the query",
           quote_argument(), join_declarations(rewrite), rewrite.query_expression);
    }
    if (!is_call_at(tokens_, 0)) {
      fail(
          "{} is not a measure or an option; write a measure such as avg(x) AS name, keys as "
          "group_by(a, b), a filter as where(x > 0), or an option as name=value",
          quote_argument());
    }
    std::string names;
    for (const MeasureDefinition* definition : get_all_measures()) {
      if (definition->name.contains('(')) continue;
      names += std::format("{}{}", names.empty() ? "" : ", ", definition->name);
    }
    fail("unknown measure {} in {}; the measures are {}", quote_text(tokens_[0].text),
         quote_argument(), names);
  }

  void parse_clauses(Tokens rest) {
    if (is_call_at(rest, 0) && rest[0].matches("filter")) {
      const Tokens condition = get_call_arguments(rest, 0);
      if (condition.empty() || !condition[0].matches("where")) {
        fail("FILTER lacks WHERE in {}; write FILTER (WHERE condition)", quote_argument());
      }
      result_.filter = parse_expression(condition.subspan(1), result_.text);
      rest = rest.subspan(std::min(condition.size() + 3, rest.size()));
    }
    while (!rest.empty() && (rest[0].matches("over") || rest[0].matches("offset"))) {
      const bool is_over = rest[0].matches("over");
      const Tokens tail = rest.subspan(1);
      const Tokens length = tail.first(find_top_level(tail, is_over ? "offset" : "over"));
      std::optional<std::string>& clause = is_over ? result_.over : result_.offset;
      if (clause || length.empty() || length[0].matches("(") ||
          find_top_level(length, "filter") < length.size()) {
        fail(
            "cannot read the clauses of {}; write them as in avg(x) FILTER (WHERE x > 0) OVER "
            "'1 hour' OFFSET '1 day' AS name",
            quote_argument());
      }
      clause = unquote(join_tokens(length));
      rest = tail.subspan(length.size());
    }
    if (rest.size() == 1 && rest[0].is_name() && !alias_ && !rest[0].matches("as")) {
      fail("AS is missing in {}; write AS before the name {}", quote_argument(), rest[0].text);
    }
    if (!rest.empty()) fail_not_a_measure();
  }

  void parse_arguments(Tokens tokens) {
    const MeasureDefinition& definition = *result_.call.definition;
    if (definition.name == kCountRowsName && tokens.size() == 1) tokens = {};
    if (!tokens.empty() && tokens[0].matches("distinct")) {
      if (definition.name != kCountDistinctName) {
        fail(
            "only count takes DISTINCT, not {}; remove it, or use a source view with SELECT "
            "DISTINCT",
            quote_argument());
      }
      tokens = tokens.subspan(1);
    }
    require_no_inner_measure(tokens);

    const std::vector<Tokens> arguments = split_at_commas(tokens);
    const std::size_t input_count = definition.input_types.size();
    // A name such as p99 has its parameter already.
    const bool takes_parameters = find_measure(tokens_[0].text) == &definition;
    if (arguments.size() < input_count + (takes_parameters ? definition.min_parameter_count : 0) ||
        arguments.size() > input_count + (takes_parameters ? definition.max_parameter_count : 0)) {
      fail("wrong number of arguments in {}; write {}", quote_argument(),
           takes_parameters || input_count != 1 ? std::string(definition.signature)
                                                : std::format("{}(x)", tokens_[0].text));
    }
    for (const Tokens input : std::span(arguments).first(input_count)) {
      result_.inputs.push_back(parse_expression(input, result_.text));
    }
    if (takes_parameters && definition.parse_parameters != nullptr) {
      parse_parameters(std::span(arguments).subspan(input_count));
    }
  }

  void require_no_inner_measure(Tokens arguments) const {
    const Rewrite rewrite = extract_measures(arguments);
    if (rewrite.declarations.empty()) return;
    fail(
        "{} has a measure inside a measure; declare {}, and query {}({}) OVER (PARTITION BY the "
        "keys ORDER BY start_epoch)",
        quote_argument(), join_declarations(rewrite), tokens_[0].text, rewrite.query_expression);
  }

  void parse_parameters(std::span<const Tokens> arguments) {
    std::vector<std::string> texts;
    std::vector<Value> values;
    texts.reserve(arguments.size());  // `values` refers to the elements.
    for (const Tokens argument : arguments) {
      texts.push_back(unquote(join_tokens(argument)));
      const bool is_string = argument.size() == 1 && argument[0].kind == Token::Kind::kString;
      const Value value =
          is_string ? Value::text(texts.back()) : parse_number(texts.back()).value_or(Value());
      if (value.is_null()) {
        fail("the parameter {} in {} is not a literal; write a number or a string, as in {}",
             quote_text(texts.back()), quote_argument(), result_.call.definition->signature);
      }
      values.push_back(value);
    }
    try {
      result_.call.parameters = result_.call.definition->parse_parameters(values);
    } catch (const Error& error) {
      fail("in {}: {}", quote_argument(), error.what());
    }
  }

  [[nodiscard]] std::string get_default_name() const {
    if (!result_.over && !result_.offset) {
      if (result_.inputs.empty()) return "count";
      if (const auto& column = result_.inputs[0].column_name;
          column && result_.inputs.size() == 1) {
        return std::format("{}_{}", trim(*column), lowercase(tokens_[0].text));
      }
    }
    fail("the measure {} needs a name; write {} AS name", quote_argument(), result_.text);
  }

  Tokens tokens_;  // Without the alias.
  std::optional<std::string> alias_;
  MeasureDeclaration result_;
};

}  // namespace

MeasureDeclaration parse_measure_declaration(Tokens tokens) {
  return DeclarationParser(tokens).parse();
}

}  // namespace hopper

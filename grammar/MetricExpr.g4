// The formula language of perf metrics: what perf's run-time parser or its build step accepts, and
// the three relations that only claims use. SyntaxBuilder decides which of these a text may hold.
grammar MetricExpr;

@parser::header {
#include "grammar/syntax_builder.hpp"
}

@parser::members {
SyntaxBuilder* build = nullptr;
static Span at(const antlr4::Token* token) {
  return {static_cast<uint32_t>(token->getStartIndex()), static_cast<uint32_t>(token->getStopIndex() + 1)};
}
}

formula : conditional EOF ;

conditional : expr (op='if' expr 'else' conditional { build->conditional(at($op)); })? ;

// Tightest first. '**', '//', '<<', '>>' and unary '+' are Python's: the build works them out on numbers.
expr
  : <assoc=right> expr op='**' expr                { build->pythonArithmetic(at($op)); }
  | op=('-' | '+') expr                            { build->sign(at($op)); }
  | expr op=('*' | '/' | '%' | '//') expr          { build->binary(at($op)); }
  | expr op=('+' | '-') expr                       { build->binary(at($op)); }
  | expr op=('<<' | '>>') expr                     { build->pythonArithmetic(at($op)); }
  | expr op=('<' | '>' | '<=' | '>=' | '==') expr  { build->binary(at($op)); }
  | expr op='&' expr                               { build->binary(at($op)); }
  | expr op='^' expr                               { build->binary(at($op)); }
  | expr op='|' expr                               { build->binary(at($op)); }
  | op=OPEN conditional end=CLOSE                  { build->group(at($op), at($end)); }
  | op=FUNCTION OPEN conditional ',' conditional end=CLOSE { build->call(at($op), at($end)); }
  | op=PROBE OPEN id=NAME end=CLOSE                { build->probe(at($op), at($id), at($end)); }
  | op=(NUMBER | 'NaN')                            { build->number(at($op)); }
  | op=NAME                                        { build->name(at($op)); }
  | op=LITERAL                                     { build->literal(at($op)); }
  ;

OPEN     : '(' ;
CLOSE    : ')' ;
FUNCTION : 'min' | 'max' | 'd_ratio' ;
PROBE    : 'source_count' | 'has_event' | 'strcmp_cpuid_str' ;
LITERAL  : '#' [0-9a-zA-Z_.]+ ;
NUMBER   : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('e' '-'? [0-9]+)? ;
NAME     : NAME_PART ('='? NAME_PART)* ;  // the build escapes a bare '='
SPACE    : [ \t\r\n]+ -> skip ;
DROPPED  : . ;                            // perf's lexer ignores these without a word

fragment NAME_PART : [0-9a-zA-Z_.:@?] | '\\' [\-,=] ;

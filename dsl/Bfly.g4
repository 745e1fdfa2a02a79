// The syntax of .bfly programs. docs/language.md gives their meaning.
//
// Operators repeat by loops, so the parser recurses only at brackets, whose depth is checked
// on the tokens beforehand.
grammar Bfly;

program: declaration* EOF;

declaration
  : version | imports | module | word | param | use | routine | ring | basis | order | transform | alias
  | kernel;

version: 'version' INTEGER ';';
imports: 'import' STRING ';';
module: 'module' symbol ';';
word: 'word' INTEGER ';';
param: 'param' name '=' expr ';';
use: 'use' name (',' name)* ';';

routine
  : kind=('reducer' | 'multiplier' | 'product' | 'adder' | 'subtractor' | 'butterfly')
    name '(' parameter (',' parameter)* ')' ('scale' sum)? ('->' range)? ('where' expr)? body;
parameter: constant='const'? name (':' wide='double')? ('in' range)?;
body: '=' expr ';' | block;
block: '{' binding* 'return' expr ';' '}';
binding: kind=('const' | 'let') name '=' expr ';';

ring: 'ring' name '=' 'Z' '(' expr ')' '[' name ']' '/' '(' expr ')' ';';
basis: 'basis' name '=' 'split' '(' name (',' basisOption)* ')' ';';
basisOption: key=('levels' | 'root') expr;

order
  : 'order' name '(' name ')' '=' expr ';'
  | 'order' name '=' '[' expr (',' expr)* ','? ']' ';'
  ;

transform: 'transform' name ':' name '->' name '{' step* '}';
step
  : 'reduce' name ('where' expr)? ';'          # reduceStep
  | 'rescale' ';'                              # rescaleStep
  | name ('levels' | 'level') sum ('..' sum)? ';' # levelStep
  ;

alias: 'type' name '=' type ';';
type
  : name extent* ('in' range | 'compressed' compressed=sum)? ('scale' scale=sum)? ('order' symbol)?
    form? ('packed' packed=sum)?;
extent: '[' expr ']';
form: key='with' 'companions' | key='cache' ('of' name)? paired='paired'?;
range: 'any' | shift '..' shift;

kernel
  : 'kernel' name arguments '->' (type | arguments) ('=' expr linkage ';' | block linkage ';'?);
arguments: '(' argument (',' argument)* ')';
linkage
  : (hand='by' 'hand')? ('symbol' symbol)? ('call' '(' passed (',' passed)* ')')? ('aligned' expr)?;
argument: name ':' type;
passed: table='&' symbol | name '=' name | expr;

expr: conjunction (ops+='||' conjunction)*;
conjunction: comparison (ops+='&&' comparison)*;
comparison: shift (ops+=('<' | '<=' | '>' | '>=' | '==' | '!=') shift)?;
shift: sum (ops+=('<<' | '>>') sum)*;
sum: term (ops+=('+' | '-') term)*;
term: factor (ops+=('*' | '/' | '%') factor)*;
factor: power (ops+='^' power)*;
power: signs+='-'* primary extent*;
primary
  : INTEGER                           # integer
  | name (open='(' expr (',' expr)* ')')? # reference
  | '(' expr (',' expr)* ')'          # group
  ;

// Keywords are names wherever a name is expected, so a new one breaks no program.
name
  : IDENTIFIER | 'version' | 'module' | 'param' | 'use' | 'reducer' | 'multiplier' | 'product'
  | 'adder' | 'subtractor' | 'butterfly' | 'ring' | 'Z' | 'basis' | 'split' | 'levels' | 'level'
  | 'root' | 'transform' | 'reduce' | 'type' | 'scale' | 'order' | 'standard' | 'kernel' | 'by'
  | 'hand' | 'word' | 'with' | 'companions' | 'cache' | 'of' | 'symbol' | 'rescale' | 'double'
  | 'call' | 'aligned' | 'paired' | 'import' | 'compressed' | 'packed';
symbol: name | 'in' | 'any' | 'const' | 'let' | 'return' | 'where';

IDENTIFIER: [A-Za-z_] [A-Za-z0-9_]*;
// Letters are taken too, so that 2q is one wrong number and not a number and a name.
INTEGER: [0-9] [A-Za-z0-9_]*;
STRING: '"' ~["\r\n]* '"';
COMMENT: ('//' ~[\r\n]* | '/*' .*? '*/') -> skip;
OPEN_COMMENT: '/*';
SPACE: [ \t\r\n\f]+ -> skip;
STRAY: .;

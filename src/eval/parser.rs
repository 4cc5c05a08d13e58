//! Reads a formula into bytecode, with the names in it expanded.
//!
//! ```text
//! disjunction = conjunction {"or" conjunction}
//! conjunction = negation {"and" negation}
//! negation    = "not" negation | comparison
//! comparison  = sum [("<" | "<=" | ">" | ">=" | "==" | "!=") sum]
//! sum         = product {("+" | "-") product}
//! product     = factor {("*" | "/") factor}
//! factor      = sign factor | operand ["^" factor]
//! operand     = number | name | feature "(" text ")" | function "(" arguments ")"
//!             | "(" disjunction ")"
//! ```

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use super::arguments::{ParseTarget, read_feature};
use super::bytecode::{Binary, MAX_HEIGHT, Op, Unary, height, ops_of};
use super::definitions::Definitions;
use super::features::{FEATURES, Feature, Owner};
use super::tokens::{CALLED_FEATURES, CallToken, Token, error_at, tokenize};
use crate::base::error::{Error, Message, Result, did_you_mean, message, quoted, set, setting};
use crate::base::text::{grouped, size_text};

/// The limit on the combined nesting of parentheses, signs and names.
const MAX_NESTING: usize = 64;
/// The limit on numbers, features and operators, once every name is expanded.
const MAX_OPS: usize = 10_000;
/// The limit on expanded text. `MAX_OPS` is not enough: spaces and parentheses make no ops.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

const COMPARISONS: [(&str, Binary); 6] = [
    ("<", Binary::Less),
    ("<=", Binary::LessOrEqual),
    (">", Binary::Greater),
    (">=", Binary::GreaterOrEqual),
    ("==", Binary::Equal),
    ("!=", Binary::NotEqual),
];

/// A function's name, allowed argument counts, op and usage example.
type BuiltInFunction = (&'static str, RangeInclusive<usize>, Op, &'static str);

pub static FUNCTIONS: [BuiltInFunction; 8] = [
    ("min", 2..=usize::MAX, Op::Binary(Binary::Min), "min(a, b)"),
    ("max", 2..=usize::MAX, Op::Binary(Binary::Max), "max(a, b)"),
    ("abs", 1..=1, Op::Unary(Unary::Abs), "abs(a)"),
    ("if", 3..=3, Op::If, "if(condition, a, b)"),
    ("sqrt", 1..=1, Op::Unary(Unary::Sqrt), "sqrt(a)"),
    ("exp", 1..=1, Op::Unary(Unary::Exp), "exp(a)"),
    ("log", 1..=1, Op::Unary(Unary::Log), "log(a)"),
    ("tanh", 1..=1, Op::Unary(Unary::Tanh), "tanh(a)"),
];

#[derive(Clone)]
pub struct Parsed {
    pub ops: Vec<Op>,
    pub terms: Vec<Term>,
}

/// One of the parts that add up to a formula.
#[derive(Clone)]
pub struct Term {
    /// The term as typed, with its sign.
    pub text: String,
    pub ops: Range<usize>,
    pub subtracted: bool,
}

pub fn parse(text: &str, definitions: &Definitions, target: ParseTarget) -> Result<Parsed> {
    let mut state = ParseState {
        definitions,
        target,
        ops: Vec::new(),
        expanding: Vec::new(),
        nesting: 0,
        expanded_bytes: 0,
    };
    let terms = Parser::new(text, &mut state)?.whole()?;
    if height(&state.ops) > MAX_HEIGHT {
        return Err(Error::input("the formula is nested too deeply").fix("simplify it"));
    }
    Ok(Parsed { ops: state.ops, terms })
}

/// The state shared by the parsers of a formula and of the names that it expands.
struct ParseState<'a> {
    definitions: &'a Definitions,
    target: ParseTarget,
    ops: Vec<Op>,
    /// The names being expanded, outermost first.
    expanding: Vec<String>,
    nesting: usize,
    expanded_bytes: usize,
}

struct Parser<'a, 'b> {
    text: &'b str,
    tokens: Vec<(usize, Token<'b>)>,
    next: usize,
    state: &'b mut ParseState<'a>,
    /// The terms of the name that was expanded last.
    named_terms: Vec<Term>,
}

impl<'a, 'b> Parser<'a, 'b> {
    fn new(text: &'b str, state: &'b mut ParseState<'a>) -> Result<Self> {
        Ok(Self { text, tokens: tokenize(text)?, next: 0, state, named_terms: Vec::new() })
    }

    /// Reads all of the text, and returns the terms that add up to it.
    fn whole(mut self) -> Result<Vec<Term>> {
        let terms = self.disjunction()?;
        match self.peek() {
            Token::End if self.next == 1 && !self.named_terms.is_empty() => Ok(self.named_terms),
            Token::End => Ok(terms),
            Token::Symbol(")") => Err(self.error("unmatched `)`", "remove it, or add its `(`")),
            _ => Err(self.missing_operator()),
        }
    }

    fn disjunction(&mut self) -> Result<Vec<Term>> {
        self.joined("or", Binary::Or, |parser| parser.joined("and", Binary::And, Self::negation))
    }

    /// Parses `part`, repeated with the operator `word` between. Several parts form a single term.
    fn joined(
        &mut self,
        word: &str,
        operator: Binary,
        part: fn(&mut Self) -> Result<Vec<Term>>,
    ) -> Result<Vec<Term>> {
        let (offset, first_op) = (self.offset(), self.state.ops.len());
        let mut terms = part(self)?;
        while self.take_word(word) {
            part(self)?;
            self.emit(&[Op::Binary(operator)])?;
            terms = vec![self.term(offset, first_op, false)];
        }
        Ok(terms)
    }

    fn negation(&mut self) -> Result<Vec<Term>> {
        let (offset, first_op, mut nots) = (self.offset(), self.state.ops.len(), Vec::new());
        while self.state.definitions.own("not").is_none() && self.take_word("not") {
            nots.push(Op::Unary(Unary::Not));
        }
        let terms = self.comparison()?;
        self.emit(&nots)?;
        Ok(if nots.is_empty() { terms } else { vec![self.term(offset, first_op, false)] })
    }

    fn comparison(&mut self) -> Result<Vec<Term>> {
        let (offset, first_op) = (self.offset(), self.state.ops.len());
        let terms = self.sum()?;
        let Some(comparison) = self.take_operator(&COMPARISONS) else { return Ok(terms) };
        self.sum()?;
        self.emit(&[Op::Binary(comparison)])?;
        if COMPARISONS.iter().any(|(symbol, _)| self.peek() == Token::Symbol(symbol)) {
            return Err(
                self.error("a second comparison", "for both to hold, write `a < b and b < c`")
            );
        }
        Ok(vec![self.term(offset, first_op, false)])
    }

    fn sum(&mut self) -> Result<Vec<Term>> {
        let mut terms = Vec::new();
        let (mut offset, mut operator) = (self.offset(), None);
        loop {
            let first_op = self.state.ops.len();
            self.product()?;
            terms.push(self.term(offset, first_op, operator == Some(Binary::Subtract)));
            self.emit(operator.map(Op::Binary).as_slice())?;
            offset = self.offset();
            operator = self.take_operator(&[("+", Binary::Add), ("-", Binary::Subtract)]);
            if operator.is_none() {
                return Ok(terms);
            }
        }
    }

    fn product(&mut self) -> Result<()> {
        self.factor()?;
        while let Some(operator) =
            self.take_operator(&[("*", Binary::Multiply), ("/", Binary::Divide)])
        {
            self.factor()?;
            self.emit(&[Op::Binary(operator)])?;
        }
        Ok(())
    }

    fn factor(&mut self) -> Result<()> {
        self.state.nesting += 1;
        if self.state.nesting > MAX_NESTING {
            let fix = format!("parentheses, signs and names can nest {MAX_NESTING} deep");
            return Err(self.error("the formula is nested too deeply", fix));
        }
        if let Token::Symbol(sign @ ("-" | "+")) = self.peek() {
            self.next += 1;
            self.factor()?;
            self.emit((sign == "-").then_some(Op::Unary(Unary::Negate)).as_slice())?;
        } else {
            self.operand()?;
            if let Some(power) = self.take_operator(&[("^", Binary::Power)]) {
                self.factor()?;
                self.emit(&[Op::Binary(power)])?;
            }
        }
        self.state.nesting -= 1;
        Ok(())
    }

    fn operand(&mut self) -> Result<()> {
        match self.peek() {
            Token::Number(number) => self.emit(&[Op::Number(number)])?,
            Token::Name(name) => match self.function(&name.to_lowercase()) {
                Some(function) => return self.apply(function),
                None => self.name(&name.to_lowercase())?,
            },
            Token::Call(call) => self.call(call, self.side(&call.name.to_lowercase())?.0)?,
            Token::Symbol("(") => {
                self.next += 1;
                self.disjunction()?;
                return self.close();
            }
            _ => {
                return Err(self.error("something is missing", "a number, a name or `(` goes here"));
            }
        }
        self.next += 1;
        Ok(())
    }

    /// The built-in function `name`. A user's definition shadows it, unless a `(` follows.
    fn function(&self, name: &str) -> Option<&'static BuiltInFunction> {
        let is_called = self.tokens[self.next + 1].1 == Token::Symbol("(");
        let function = FUNCTIONS.iter().find(|function| function.0 == name);
        function.filter(|_| is_called || self.state.definitions.own(name).is_none())
    }

    fn apply(&mut self, (name, counts, op, example): &BuiltInFunction) -> Result<()> {
        let misused = self.error(format!("wrong use of `{name}`"), format!("write `{example}`"));
        self.next += 1;
        let mut arguments = 0;
        while self.peek() == Token::Symbol(if arguments == 0 { "(" } else { "," }) {
            self.next += 1;
            self.disjunction()?;
            arguments += 1;
            self.emit(counts.contains(&arguments).then(|| op.clone()).as_slice())?;
        }
        if arguments > 0 {
            self.close()?;
        }
        if counts.contains(&arguments) { Ok(()) } else { Err(misused) }
    }

    fn call(&mut self, call: CallToken, owner: Option<Owner>) -> Result<()> {
        match read_feature(call, self.state.definitions, self.state.target)? {
            Some(feature) => self.emit(&ops_of(&feature, owner)),
            None => self.emit(&[Op::Number(0.0)]),
        }
    }

    /// Splits a name such as `me.open` into its owner and `open`.
    fn side<'c>(&self, name: &'c str) -> Result<(Option<Owner>, &'c str)> {
        match name.split_once('.') {
            Some(("me", bare)) => Ok((Some(Owner::Me), bare)),
            Some(("opp", bare)) => Ok((Some(Owner::Opp), bare)),
            Some((prefix, bare)) => {
                let fix = format!("write `me.{bare}` or `opp.{bare}`");
                Err(self.error(format!("unknown side {}", quoted(prefix)), fix))
            }
            None => Ok((None, name)),
        }
    }

    fn name(&mut self, name: &str) -> Result<()> {
        let (owner, bare) = self.side(name)?;
        let (definitions, rules) = (self.state.definitions, self.state.target.rules());
        if let Some(call) = definitions.lone_call(bare).filter(|_| owner.is_some()) {
            return self.call(call, owner).map_err(|error| error.within(format!("in `{bare}`")));
        }
        match (definitions.formula(bare, rules), Feature::named(bare)) {
            (Some(formula), _) if owner.is_none() => self.expand(bare, &formula),
            (Some(_), _) => Err(self.error(
                format!("`{bare}` is an evaluation, which has no sides,"),
                format!("write `{bare}` alone; `me.` and `opp.` go before features"),
            )),
            (None, Some(feature)) if feature.exists_on(rules) => {
                self.emit(&ops_of(&feature, owner))
            }
            (None, Some(_)) => Err(self.error(
                format!("`{bare}` means nothing where {} in a row wins,", rules.k()),
                message![
                    format!("this board has `line1` to `line{}`; ", rules.k()),
                    setting("game"),
                    " chooses another"
                ],
            )),
            (None, None) => Err(self.unknown(bare)),
        }
    }

    fn expand(&mut self, name: &str, formula: &str) -> Result<()> {
        if self.state.expanding.iter().any(|outer| outer == name) {
            let circle = format!("{} -> {name}", self.state.expanding.join(" -> "));
            return Err(self.error(format!("names are defined in a circle ({circle})"), "break it"));
        }
        self.state.expanded_bytes += formula.len();
        if self.state.expanded_bytes > MAX_EXPANDED_BYTES {
            let most = size_text(MAX_EXPANDED_BYTES as u64);
            let fix = format!("its names can stand for {most} of text in all");
            return Err(self.error("the formula is too long", fix));
        }
        self.state.expanding.push(name.to_owned());
        let terms = Parser::new(formula, self.state).and_then(Parser::whole);
        // A failed name stays in `expanding`, so the error cites only the innermost definition.
        let is_innermost = self.state.expanding.last().is_some_and(|last| last == name);
        let place =
            |error: Error| if is_innermost { error.within(format!("in `{name}`")) } else { error };
        self.named_terms = terms.map_err(place)?;
        self.state.expanding.pop();
        Ok(())
    }

    fn unknown(&self, name: &str) -> Error {
        if let Some((_, example, _)) = CALLED_FEATURES.iter().find(|row| row.0 == name) {
            return self.error(format!("wrong use of `{name}`"), format!("write `{example}`"));
        }
        if name == "not" {
            return self.error("`not` cannot stand here", "put it in parentheses: `2*(not a)`");
        }
        if matches!(name, "nan" | "inf") {
            let fix = "if an optimiser gave it, its fit has diverged; a win needs no weight";
            return self.error(format!("`{name}` is no weight"), fix);
        }
        let lines: Vec<String> =
            (1..=self.state.target.rules().k()).map(|n| format!("line{n}")).collect();
        let known = (lines.iter().map(String::as_str))
            .chain(FEATURES.iter().map(|(name, ..)| *name))
            .chain(self.state.definitions.names())
            .chain(FUNCTIONS.iter().map(|function| function.0))
            .chain(CALLED_FEATURES.map(|row| row.0));
        let guess = did_you_mean(name, known);
        let yours: Vec<&str> = self.state.definitions.iter().map(|(name, _)| name).collect();
        let own = match yours[..] {
            [] => message![
                "a name of your own needs ",
                set("define", "NAME=FORMULA"),
                " or ",
                set("evals", "FILE")
            ],
            _ => message!["your own names are ", quoted(&yours.join(", "))],
        };
        let fix = message![guess, "see `ttt-lab list evals` and `ttt-lab list features`\n", own];
        self.error(format!("unknown name {}", quoted(name)), fix)
    }

    fn close(&mut self) -> Result<()> {
        match self.peek() {
            Token::Symbol(")") => self.next += 1,
            Token::End => return Err(self.error("a `)` is missing", "close every `(`")),
            _ => return Err(self.missing_operator()),
        }
        Ok(())
    }

    fn missing_operator(&self) -> Error {
        match self.peek() {
            Token::Symbol(",") => {
                self.error("unexpected `,`", "decimals take a point, as in `0.5`")
            }
            _ => self.error("an operator is missing", "put `*` or `+` here, as in `8*line3`"),
        }
    }

    /// The term made of the text from byte `offset` and the ops from `first_op`.
    fn term(&self, offset: usize, first_op: usize, subtracted: bool) -> Term {
        let text = self.text[offset..self.offset()].trim().to_owned();
        Term { text, ops: first_op..self.state.ops.len(), subtracted }
    }

    fn emit(&mut self, ops: &[Op]) -> Result<()> {
        self.state.ops.extend_from_slice(ops);
        if self.state.ops.len() <= MAX_OPS {
            return Ok(());
        }
        let limit = grouped(MAX_OPS as u64);
        let fix =
            format!("with its names expanded it can have {limit} numbers, features and operators");
        Err(self.error("the formula is too long", fix))
    }

    fn take_operator(&mut self, operators: &[(&'static str, Binary)]) -> Option<Binary> {
        let (_, operator) =
            operators.iter().find(|(symbol, _)| self.peek() == Token::Symbol(symbol))?;
        self.next += 1;
        Some(*operator)
    }

    fn take_word(&mut self, word: &str) -> bool {
        let is_next = matches!(self.peek(), Token::Name(name) if name.eq_ignore_ascii_case(word));
        self.next += usize::from(is_next);
        is_next
    }

    fn peek(&self) -> Token<'b> {
        self.tokens[self.next].1
    }

    fn offset(&self) -> usize {
        self.tokens[self.next].0
    }

    fn error(&self, cause: impl Display, fix: impl Into<Message>) -> Error {
        error_at(self.text, self.offset(), cause, fix)
    }
}

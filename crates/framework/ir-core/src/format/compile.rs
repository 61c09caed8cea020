//! From the text of a format to its steps.
//!
//! It is all `const`, so that the Rust compiler runs it on each declaration and reports what is
//! wrong. That rules out iterators, `==` on enums and `Vec`.

use super::text::{enclosed, equal, panic_with, split_once, split_word, strip_prefix};
use super::{Element, Step, Typed};
use crate::def::{Arity, Field, Signature, Slot, TypeRule, ValueDef};

/// The most steps that a format may have.
const MAX_STEPS: usize = 64;

/// `Iterator::position` over a slice.
macro_rules! position {
    ($slice:expr, |$item:ident| $test:expr) => {{
        let slice = $slice;
        let mut index = 0;
        while index < slice.len()
            && let $item = &slice[index]
            && !$test
        {
            index += 1;
        }
        if index < slice.len() { Some(index) } else { None }
    }};
}

/// For text that starts with `(inner)?`, the inner text and the rest.
const fn optional_group(text: &'static str) -> Option<(&'static str, &'static str)> {
    let Some(inside) = strip_prefix(text, "(") else { return None };
    let mut depth = 1;
    let close = position!(inside.as_bytes(), |byte| {
        depth += (*byte == b'(') as i32 - (*byte == b')') as i32;
        depth == 0
    });
    let Some(close) = close else { return None };
    let (inner, end) = inside.split_at(close);
    match strip_prefix(end, ")?") {
        Some(rest) => Some((inner, rest)),
        None => None,
    }
}

/// The steps of a format.
pub(crate) struct Compiled {
    op_name: &'static str,
    signature: &'static Signature,
    buffer: [Step; MAX_STEPS],
    length: usize,
}

impl Compiled {
    /// Compiles the format of an op, and panics if it is wrong.
    pub(crate) const fn new(
        op_name: &'static str,
        signature: &'static Signature,
        text: &'static str,
    ) -> Self {
        let unused = Step { element: Element::AttrDict, space_before: false };
        let mut format = Self { op_name, signature, buffer: [unused; MAX_STEPS], length: 0 };
        let start = if let Some((inner, _)) = optional_group(text) { inner } else { text };
        let hugs_name = matches!(start.as_bytes(), [b'(' | b'[' | b'<', ..]);
        format.sequence(text.trim_ascii_start(), !hugs_name);
        format
    }

    pub(super) const fn steps(&self) -> &[Step] {
        self.buffer.split_at(self.length).0
    }

    const fn fail(&self, problem: &str) -> ! {
        panic_with(&["the format of '", self.op_name, "' ", problem])
    }

    const fn fail_for(&self, problem: &str, name: &str) -> ! {
        panic_with(&["the format of '", self.op_name, "' ", problem, " '", name, "'"])
    }

    const fn push(&mut self, element: Element, space_before: bool) {
        if self.length == MAX_STEPS {
            self.fail("is too long");
        }
        self.buffer[self.length] = Step { element, space_before };
        self.length += 1;
    }

    const fn sequence(&mut self, mut text: &'static str, mut space_before: bool) {
        while !text.is_empty() {
            let rest = if let Some((inner, rest)) = optional_group(text) {
                self.optional(inner, space_before);
                rest
            } else {
                let (element, rest) = self.element(text);
                self.push(element, space_before);
                rest
            };
            text = rest.trim_ascii_start();
            space_before = text.len() < rest.len();
        }
    }

    const fn optional(&mut self, inner: &'static str, space_before: bool) {
        use Element::{Attr, Operands, Optional, Regions, Successors, Types};
        let header = self.length;
        self.push(Optional { length: 0, anchor: 0, regions: 0 }, false);
        self.sequence(inner, space_before);

        let mut steps = self.steps().split_at(header + 1).1;
        let length = steps.len();
        let anchor = position!(steps, |step| {
            matches!(step.element, Operands(_) | Attr(_) | Regions(_) | Successors(_) | Types(_))
        });
        let Some(anchor) = anchor else { self.fail("has an optional group without a field") };
        let mut regions = 0;
        while let [step, later @ ..] = steps {
            if let Regions(group) = step.element
                && let Arity::One = self.signature.regions[group].arity
            {
                regions += 1;
            }
            steps = later;
        }
        self.buffer[header].element = Optional { length, anchor, regions };
    }

    /// The element that a text starts with, and the rest.
    const fn element(&self, text: &'static str) -> (Element, &'static str) {
        if let Some(rest) = strip_prefix(text, "$") {
            let (name, rest) = split_word(rest);
            (self.field(name), rest)
        } else if let Some(rest) = strip_prefix(text, "attr-dict-with-keyword") {
            (Element::AttrDictWithKeyword, rest)
        } else if let Some(rest) = strip_prefix(text, "attr-dict") {
            (Element::AttrDict, rest)
        } else if let Some((argument, rest)) = enclosed(text, "type(", ")") {
            (Element::Types(self.typed(argument)), rest)
        } else if let Some((arguments, rest)) = enclosed(text, "signature(", ")") {
            let Some((inputs, results)) = split_once(arguments, ", ") else {
                self.fail("needs two arguments for signature(...)")
            };
            (Element::Signature(self.typed(inputs), self.typed(results)), rest)
        } else if let Some((inner, rest)) = enclosed(text, "[$", "]")
            && let Some((values, extents)) = split_once(inner, " + $")
        {
            match (self.field(values), self.field(extents)) {
                (Element::Operands(group), Element::Attr(slot)) => {
                    (Element::Mixed(group, slot), rest)
                }
                _ => self.fail("mixes something else than operands and an attribute"),
            }
        } else if let [b'a'..=b'z' | b'A'..=b'Z' | 0x80.., ..] = text.as_bytes() {
            let (keyword, rest) = split_word(text);
            (Element::Keyword(keyword), rest)
        } else {
            let length = if let [b'-', b'>', ..] = text.as_bytes() { 2 } else { 1 };
            let (punctuation, rest) = text.split_at(length);
            (Element::Punctuation(punctuation), rest)
        }
    }

    const fn field(&self, name: &str) -> Element {
        let Signature { operands, attrs, regions, successors, .. } = *self.signature;
        if let Some(group) = position!(operands, |def| equal(def.name, name)) {
            Element::Operands(group)
        } else if let Some(slot) = position!(attrs, |def| equal(def.field, name)) {
            Element::Attr(Slot(slot as u8))
        } else if let Some(group) = position!(regions, |def| equal(def.name, name)) {
            Element::Regions(group)
        } else if let Some(group) = position!(successors, |def| equal(def.name, name)) {
            Element::Successors(group)
        } else {
            self.fail_for("names the undeclared", name)
        }
    }

    const fn typed(&self, argument: &str) -> Typed {
        let Signature { operands, results, .. } = *self.signature;
        let name = if let Some(name) = strip_prefix(argument, "$") { name } else { argument };
        if equal(argument, "operands") {
            Typed::AllOperands
        } else if equal(argument, "results") {
            Typed::AllResults
        } else if let Some(group) = position!(operands, |def| equal(def.name, name)) {
            Typed::Group(Field::Operand(group))
        } else if let Some(group) = position!(results, |def| equal(def.name, name)) {
            Typed::Group(Field::Result(group))
        } else {
            self.fail_for("needs an operand or a result in type(...), not", name)
        }
    }

    /// Panics unless the text of an op says all that is needed to create it.
    pub(crate) const fn check_complete(&self) {
        let Signature { operands, results, regions, successors, .. } = *self.signature;
        let dictionary = position!(self.steps(), |step| {
            matches!(step.element, Element::AttrDict | Element::AttrDictWithKeyword)
        });
        if dictionary.is_none() {
            self.fail("lacks attr-dict");
        }
        if let Some(group) = position!(operands, |def| !self.shows(def.name)) {
            self.fail_for("lacks the operand", operands[group].name);
        }
        if let Some(group) = position!(regions, |def| !self.shows(def.name)) {
            self.fail_for("lacks the region", regions[group].name);
        }
        if let Some(group) = position!(successors, |def| !self.shows(def.name)) {
            self.fail_for("lacks the successor", successors[group].name);
        }
        let mut group = 0;
        while group < operands.len() {
            self.check_type(Field::Operand(group));
            group += 1;
        }
        group = 0;
        while group < results.len() {
            self.check_type(Field::Result(group));
            group += 1;
        }
    }

    /// Whether some step stands for the operands, regions or successors of a name.
    const fn shows(&self, name: &str) -> bool {
        let Signature { operands, regions, successors, .. } = *self.signature;
        let step = position!(self.steps(), |step| match step.element {
            Element::Operands(group) | Element::Mixed(group, _) =>
                equal(operands[group].name, name),
            Element::Regions(group) => equal(regions[group].name, name),
            Element::Successors(group) => equal(successors[group].name, name),
            _ => false,
        });
        step.is_some()
    }

    /// Panics unless the type of a field is spelled, or follows from one that is.
    const fn check_type(&self, field: Field) {
        let def: &ValueDef = match field {
            Field::Operand(group) => &self.signature.operands[group],
            Field::Result(group) => &self.signature.results[group],
            Field::Attr(_) => return,
        };
        let spelling = position!(self.steps(), |step| match step.element {
            Element::Types(typed) => typed.covers(field),
            Element::Signature(inputs, results) => inputs.covers(field) || results.covers(field),
            _ => false,
        });
        if spelling.is_some() {
            return;
        }
        match def.rule {
            TypeRule::Within(_) => self.fail_for("lacks the type of", def.name),
            TypeRule::Fixed(_) => {}
            TypeRule::Same(source) | TypeRule::Derived(source, _) => self.check_type(source),
        }
    }
}

impl Typed {
    const fn covers(self, field: Field) -> bool {
        match (self, field) {
            (Self::AllOperands, Field::Operand(_)) | (Self::AllResults, Field::Result(_)) => true,
            (Self::Group(Field::Operand(own)), Field::Operand(group))
            | (Self::Group(Field::Result(own)), Field::Result(group)) => own == group,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Compiled;
    use crate::builtin::Unregistered;

    /// The message with which the Rust compiler would refuse a format.
    fn refusal(text: &'static str) -> String {
        let check = || Compiled::new("a.b", Unregistered::KIND.signature(), text).check_complete();
        *std::panic::catch_unwind(check).unwrap_err().downcast().unwrap()
    }

    #[test]
    fn a_wrong_format_says_what_is_wrong() {
        let cases = [
            ("$inputs", "lacks attr-dict"),
            ("$input attr-dict", "names the undeclared 'input'"),
            ("attr-dict", "lacks the operand 'inputs'"),
            ("$inputs attr-dict", "lacks the region 'bodies'"),
            ("$inputs $bodies attr-dict", "lacks the successor 'targets'"),
            ("$inputs $bodies $targets attr-dict type($inputs)", "lacks the type of 'outputs'"),
            ("type($bodies)", "needs an operand or a result in type(...), not 'bodies'"),
            ("(to)?", "has an optional group without a field"),
            ("signature($inputs)", "needs two arguments for signature(...)"),
            ("[$inputs + $bodies]", "mixes something else than operands and an attribute"),
        ];
        for (text, problem) in cases {
            assert_eq!(refusal(text), format!("the format of 'a.b' {problem}"));
        }
    }
}

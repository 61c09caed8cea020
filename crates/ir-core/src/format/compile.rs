//! From the text of a format to its steps.

use super::{Element, Format, Step, Typed};
use crate::def::{Arity, Field, Signature, Slot, TypeRule};

type Result<T> = std::result::Result<T, String>;

pub(super) fn compile(text: &'static str, signature: &'static Signature) -> Result<Format> {
    let mut compiler = Compiler { signature, steps: Vec::new() };
    let hugs_name = optional_group(text).map_or(text, |group| group.0).starts_with(['(', '[', '<']);
    compiler.sequence(text.trim_start(), !hugs_name)?;
    compiler.check_complete()?;
    let slot = |step: &Step| match step.element {
        Element::Attr(slot) | Element::Mixed(_, slot) => Some(slot),
        _ => None,
    };
    Ok(Format { shown: compiler.steps.iter().filter_map(slot).collect(), steps: compiler.steps })
}

/// For text that starts with `(inner)?`, the inner text and the rest.
fn optional_group(text: &'static str) -> Option<(&'static str, &'static str)> {
    let mut depth = 0;
    let close = text.strip_prefix('(')?.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0
    })?;
    Some((&text[1..=close], text[close + 2..].strip_prefix('?')?))
}

fn split_word(text: &'static str) -> (&'static str, &'static str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

struct Compiler {
    signature: &'static Signature,
    steps: Vec<Step>,
}

impl Compiler {
    fn sequence(&mut self, mut text: &'static str, mut space_before: bool) -> Result<()> {
        while !text.is_empty() {
            let rest = match optional_group(text) {
                Some((inner, rest)) => self.optional(inner, space_before).map(|()| rest)?,
                None => {
                    let (element, rest) = self.element(text)?;
                    self.steps.push(Step { element, space_before });
                    rest
                }
            };
            text = rest.trim_start();
            space_before = text.len() < rest.len();
        }
        Ok(())
    }

    fn optional(&mut self, inner: &'static str, space_before: bool) -> Result<()> {
        let start = self.steps.len();
        self.sequence(inner, space_before)?;
        let is_field = |step: &Step| {
            use Element::*;
            matches!(step.element, Operands(_) | Attr(_) | Regions(_) | Successors(_) | Types(_))
        };
        let anchor = self.steps[start..].iter().position(is_field);
        let anchor = anchor.ok_or("has an optional group without a field")?;
        let is_region = |step: &&Step| match step.element {
            Element::Regions(group) => self.signature.regions[group].arity == Arity::One,
            _ => false,
        };
        let regions = self.steps[start..].iter().filter(is_region).count();
        let element = Element::Optional { length: self.steps.len() - start, anchor, regions };
        self.steps.insert(start, Step { element, space_before: false });
        Ok(())
    }

    fn element(&self, text: &'static str) -> Result<(Element, &'static str)> {
        let call = |name: &str| text.strip_prefix(name)?.strip_prefix('(')?.split_once(')');
        let bracketed = text.strip_prefix('[').and_then(|inner| inner.split_once(']'));
        let mixed = bracketed.filter(|(inner, _)| inner.contains(" + "));
        Ok(if let Some(rest) = text.strip_prefix("attr-dict-with-keyword") {
            (Element::AttrDictWithKeyword, rest)
        } else if let Some(rest) = text.strip_prefix("attr-dict") {
            (Element::AttrDict, rest)
        } else if let Some((argument, rest)) = call("type") {
            (Element::Types(self.typed(argument)?), rest)
        } else if let Some((arguments, rest)) = call("signature") {
            let (inputs, results) = arguments.split_once(", ").ok_or("has a short signature")?;
            (Element::Signature(self.typed(inputs)?, self.typed(results)?), rest)
        } else if let Some((arguments, rest)) = mixed {
            let mut fields = arguments.split(" + ").map(|name| self.field(name.strip_prefix('$')?));
            match (fields.next().flatten(), fields.next().flatten()) {
                (Some(Element::Operands(group)), Some(Element::Attr(slot))) => {
                    (Element::Mixed(group, slot), rest)
                }
                _ => return Err("mixes something else than operands and an attribute".into()),
            }
        } else if let Some((name, rest)) = text.strip_prefix('$').map(split_word) {
            (self.field(name).ok_or(format!("names '{name}', which isn't declared"))?, rest)
        } else if text.starts_with(char::is_alphabetic) {
            let (keyword, rest) = split_word(text);
            (Element::Keyword(keyword), rest)
        } else {
            let (punctuation, rest) = text.split_at(if text.starts_with("->") { 2 } else { 1 });
            (Element::Punctuation(punctuation), rest)
        })
    }

    fn field(&self, name: &str) -> Option<Element> {
        let Signature { operands, attrs, regions, successors, .. } = self.signature;
        let slot = attrs.iter().position(|def| def.field == name).map(|slot| Slot(slot as u8));
        (operands.iter().position(|def| def.name == name).map(Element::Operands))
            .or(slot.map(Element::Attr))
            .or(regions.iter().position(|def| def.name == name).map(Element::Regions))
            .or(successors.iter().position(|def| def.name == name).map(Element::Successors))
    }

    fn typed(&self, argument: &str) -> Result<Typed> {
        let Signature { operands, results, .. } = self.signature;
        let name = match argument {
            "operands" => return Ok(Typed::AllOperands),
            "results" => return Ok(Typed::AllResults),
            _ => argument.trim_start_matches('$'),
        };
        (operands.iter().position(|def| def.name == name).map(Field::Operand))
            .or(results.iter().position(|def| def.name == name).map(Field::Result))
            .map(Typed::Group)
            .ok_or(format!("takes the type of '{name}', which is no operand or result"))
    }

    fn check_complete(&self) -> Result<()> {
        let has = |wanted: &dyn Fn(&Element) -> bool| self.steps.iter().any(|s| wanted(&s.element));
        if !has(&|element| matches!(element, Element::AttrDict | Element::AttrDictWithKeyword)) {
            return Err("lacks attr-dict".into());
        }
        for (group, def) in self.signature.operands.iter().enumerate() {
            use Element::{Mixed, Operands};
            if !has(&|element| matches!(element, Operands(at) | Mixed(at, _) if *at == group)) {
                return Err(format!("lacks the operand '{}'", def.name));
            }
        }
        let operands = (0..self.signature.operands.len()).map(Field::Operand);
        let mut fields = operands.chain((0..self.signature.results.len()).map(Field::Result));
        match fields.find(|&field| !self.has_type(field)) {
            Some(field) => Err(format!("leaves the type of {field:?} open")),
            None => Ok(()),
        }
    }

    fn has_type(&self, field: Field) -> bool {
        let (def, all) = match field {
            Field::Operand(group) => (&self.signature.operands[group], Typed::AllOperands),
            Field::Result(group) => (&self.signature.results[group], Typed::AllResults),
            Field::Attr(_) => return true,
        };
        let spells = |typed: Typed| typed == all || typed == Typed::Group(field);
        let is_spelled = self.steps.iter().any(|step| match step.element {
            Element::Types(typed) => spells(typed),
            Element::Signature(inputs, results) => spells(inputs) || spells(results),
            _ => false,
        });
        is_spelled
            || match def.rule {
                TypeRule::Within(_) => false,
                TypeRule::Fixed(_) => true,
                TypeRule::Same(source) | TypeRule::Derived(source, _) => self.has_type(source),
            }
    }
}

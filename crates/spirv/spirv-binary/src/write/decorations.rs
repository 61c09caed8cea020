//! Decorations, which ops carry as attributes named in snake case.

use std::ops::Range;

use gyre_ir_core::analysis::Visibility;
use gyre_ir_core::attrs::{ArrayAttr, AttrKind, NamedAttr};
use gyre_ir_core::{Attr, Context, Op};
use gyre_spirv_dialect::attrs::{CacheControlLoad, CacheControlStore, Linkage, decoration_named};
use gyre_spirv_dialect::enums::{BuiltIn, Decoration, Enum, FPFastMathMode, FPRoundingMode};
use hashbrown::HashMap;
use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use rspirv::spirv::Op as Code;

use super::section::string;
use super::{Fallible, Id, Problem, Words, Writer};

/// What becomes of an attribute that names no decoration and no dialect.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unknown {
    Ignore,
    Refuse,
}

/// For each dictionary, the instructions that were written for the first op that had it.
#[derive(Default)]
pub(super) struct Decorations(HashMap<(Attr, Unknown), Range<usize>>);

impl Writer<'_> {
    /// Gives an id the decorations that an op's undeclared attributes name.
    #[inline]
    pub(super) fn decorate_as(&mut self, id: Id, op: Op, unknown: Unknown) -> Fallible {
        op.discardable(self.ir)
            .map_or(Ok(()), |all| self.decorate_by_dictionary(id, op, all, unknown))
    }

    #[inline(never)]
    fn decorate_by_dictionary(
        &mut self,
        id: Id,
        op: Op,
        dictionary: Attr,
        unknown: Unknown,
    ) -> Fallible {
        let words = &mut self.out.decorations.0;
        let mut start = words.len();
        if let Some(first) = self.decorations.0.get(&(dictionary, unknown)) {
            words.extend_from_within(first.clone());
            while let Some([head, target, ..]) = words.get_mut(start..) {
                (start, *target) = (start + (*head >> 16) as usize, id);
            }
            return Ok(());
        }
        self.decorate_by_names(id, op.discardable_attrs(self.ir), unknown)?;
        self.decorations.0.insert((dictionary, unknown), start..self.out.decorations.0.len());
        Ok(())
    }

    fn decorate_by_names(&mut self, id: Id, attrs: &[NamedAttr], unknown: Unknown) -> Fallible {
        for &NamedAttr { name, value } in attrs {
            let name = name.as_str(self.ir);
            if let Some(decoration) = decoration_named(name) {
                self.decorate(id, None, decoration, Some(value))?;
            } else if unknown == Unknown::Refuse && !name.contains('.') && name != Visibility::ATTR
            {
                return Err(Problem::new(format_args!("has '{name}', which names no decoration")));
            }
        }
        Ok(())
    }

    /// Decorates an id, or one member of it: once, or once for each level of a cache.
    pub(super) fn decorate(
        &mut self,
        id: Id,
        member: Option<u32>,
        decoration: Decoration,
        value: Option<Attr>,
    ) -> Fallible {
        let (ir, value) = (self.ir, value.unwrap_or(Attr::UNIT));
        let unfit = || {
            let shown = value.display(ir);
            Problem::new(format_args!("can't have {shown} for the decoration {decoration:?}"))
        };
        let values = match decoration {
            Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL => {
                let levels = value.get::<ArrayAttr>(ir).filter(|levels| !levels.0.is_empty());
                &levels.ok_or_else(unfit)?.0
            }
            _ => std::slice::from_ref(&value),
        };
        let code = if member.is_some() { Code::MemberDecorate } else { Code::Decorate };
        for &value in values {
            let operands = operands(ir, decoration, value).ok_or_else(unfit)?;
            let words = [&[id], member.as_slice(), &[decoration.word()], &operands];
            self.out.decorations.emit_all(code, &words)?;
        }
        Ok(())
    }
}

/// The words for a decoration's value, if it is of the kind that the grammar asks for.
fn operands(cx: &Context, decoration: Decoration, value: Attr) -> Option<Words> {
    use OperandKind as Kind;
    let grammar = Operand::Decoration(decoration).additional_operands();
    let kinds = Vec::from_iter(grammar.iter().map(|operand| operand.kind));
    let words: &[u32] = match (&kinds[..], value.kind(cx)) {
        ([], AttrKind::Unit(_)) => &[],
        // The text may spell out that a decoration without operands is itself.
        ([], _) if Decoration::from_attr(cx, value) == Some(decoration) => &[],
        ([Kind::LiteralInteger | Kind::FunctionParameterAttribute], AttrKind::Integer(integer)) => {
            &[integer.value.unsigned().try_into().ok()?]
        }
        ([Kind::BuiltIn], AttrKind::String(name)) => {
            &[BuiltIn::from_keyword(name.as_str(cx))?.word()]
        }
        ([Kind::BuiltIn], AttrKind::Integer(integer)) => {
            &[BuiltIn::from_word(integer.value.unsigned().try_into().ok()?)?.word()]
        }
        ([Kind::BuiltIn], _) => &[BuiltIn::from_attr(cx, value)?.word()],
        ([Kind::FPFastMathMode], _) => &[FPFastMathMode::from_attr(cx, value)?.word()],
        ([Kind::FPRoundingMode], _) => &[FPRoundingMode::from_attr(cx, value)?.word()],
        ([Kind::LiteralString], AttrKind::String(text)) => return string(text.as_str(cx)).ok(),
        ([_, Kind::LinkageType], _) => {
            let linkage: &Linkage = value.get(cx)?;
            let mut words = string(linkage.linkage_name.as_str(cx)).ok()?;
            words.push(linkage.linkage_type.word());
            return Some(words);
        }
        ([_, Kind::LoadCacheControl], _) => {
            let control: &CacheControlLoad = value.get(cx)?;
            &[control.cache_level, control.load_cache_control.word()]
        }
        ([_, Kind::StoreCacheControl], _) => {
            let control: &CacheControlStore = value.get(cx)?;
            &[control.cache_level, control.store_cache_control.word()]
        }
        _ => return None,
    };
    Some(words.into())
}

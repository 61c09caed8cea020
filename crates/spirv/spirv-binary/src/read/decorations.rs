//! Decorations, which become attributes of ops or parts of types.

use gyre_ir_core::attrs::ArrayAttr;
use gyre_ir_core::{Attr, Context, Ir, Op, Result, Type};
use gyre_spirv_dialect::attrs::{CacheControlLoad, CacheControlStore, Linkage, decoration_name};
use gyre_spirv_dialect::enums::{BuiltIn, Decoration, Enum, FPFastMathMode, FPRoundingMode};
use gyre_spirv_dialect::types::Decorated;
use hashbrown::HashMap;
use rspirv::dr::Operand;
use rspirv::grammar::OperandKind;
use rspirv::spirv::Op as Code;

use super::words::{Id, Inst};

/// More decorations than this can only be repeats, which groups of groups could multiply.
const MAX_GROUP: usize = 256;

/// A decoration, and its instruction from the decoration's own operands on.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) decoration: Decoration,
    pub(super) inst: Inst<'a>,
}

/// The decorations of each id, and of each member of a struct.
#[derive(Default)]
pub(super) struct Decorations<'a>(HashMap<(Id, Option<u32>), Vec<Entry<'a>>>);

impl<'a> Decorations<'a> {
    pub(super) fn add(&mut self, mut inst: Inst<'a>) -> Result {
        let has_member = inst.is(Code::MemberDecorate) || inst.is(Code::MemberDecorateString);
        let target = (inst.id()?, has_member.then(|| inst.word()).transpose()?);
        self.0.entry(target).or_default().push(Entry { decoration: inst.case()?, inst });
        Ok(())
    }

    pub(super) fn add_group(&mut self, mut inst: Inst) -> Result {
        let group = self.of(inst.id()?).to_vec();
        if group.len() > MAX_GROUP {
            return Err(inst.error("has too many decorations"));
        }
        while let Some(target) = inst.optional_word() {
            let member = inst.is(Code::GroupMemberDecorate).then(|| inst.word()).transpose()?;
            self.0.entry((Id(target), member)).or_default().extend(&group);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn of(&self, id: Id) -> &[Entry<'a>] {
        self.0.get(&(id, None)).map_or(&[], |entries| entries)
    }

    pub(super) fn of_member(&self, id: Id, member: u32) -> &[Entry<'a>] {
        self.0.get(&(id, Some(member))).map_or(&[], |entries| entries)
    }

    /// Gives an op an attribute for each decoration of an id.
    #[inline]
    pub(super) fn apply(&self, ir: &mut Ir, id: Id, op: Op) -> Result {
        self.of(id).iter().try_for_each(|entry| entry.apply(ir, op))
    }
}

/// The number that a decoration has among some, such as an `Offset`.
pub(super) fn literal(entries: &[Entry], decoration: Decoration) -> Option<u32> {
    entries.iter().find(|entry| entry.decoration == decoration)?.inst.operands.first().copied()
}

impl Entry<'_> {
    fn apply(&self, ir: &mut Ir, op: Op) -> Result {
        let (name, mut value) = (decoration_name(self.decoration), self.value(ir, Type::I32)?);
        if let Decoration::CacheControlLoadINTEL | Decoration::CacheControlStoreINTEL =
            self.decoration
        {
            let earlier = op.attr_named(ir, &name).and_then(|all| all.get::<ArrayAttr>(ir));
            let earlier = earlier.map_or(&[][..], |all| &all.0);
            if earlier.len() > MAX_GROUP {
                return Err(self.inst.error("is one of too many"));
            }
            value = ir.attr(ArrayAttr([earlier, &[value]].concat().into()));
        }
        ir.set_attr_named(op, &name, Some(value));
        Ok(())
    }

    /// The decoration as a part of a struct, whose text has numbers without types.
    pub(super) fn in_type(&self, cx: &Context) -> Result<Decorated> {
        let value = match (self.decoration, self.inst.operands) {
            (Decoration::BuiltIn, &[word]) => Attr::integer(cx, Type::I64, word.into()),
            _ => self.value(cx, Type::I64)?,
        };
        let value = Some(value).filter(|&value| value != Attr::UNIT);
        Ok(Decorated { decoration: self.decoration, value })
    }

    fn value(&self, cx: &Context, integer: Type) -> Result<Attr> {
        use OperandKind as Kind;
        let Self { decoration, mut inst } = *self;
        let grammar = Operand::Decoration(decoration).additional_operands();
        let value = match Vec::from_iter(grammar.iter().map(|operand| operand.kind))[..] {
            [] => Attr::UNIT,
            [Kind::LiteralInteger | Kind::FunctionParameterAttribute] => {
                Attr::integer(cx, integer, inst.word()?.into())
            }
            [Kind::BuiltIn] => Attr::string(cx, inst.case::<BuiltIn>()?.keyword()),
            [Kind::FPFastMathMode] => inst.case::<FPFastMathMode>()?.attr(cx),
            [Kind::FPRoundingMode] => inst.case::<FPRoundingMode>()?.attr(cx),
            [Kind::LiteralString] => Attr::string(cx, &inst.string()?),
            [_, Kind::LinkageType] => cx.attr(Linkage {
                linkage_name: cx.name(&inst.string()?),
                linkage_type: inst.case()?,
            }),
            [_, Kind::LoadCacheControl] => cx.attr(CacheControlLoad {
                cache_level: inst.word()?,
                load_cache_control: inst.case()?,
            }),
            [_, Kind::StoreCacheControl] => cx.attr(CacheControlStore {
                cache_level: inst.word()?,
                store_cache_control: inst.case()?,
            }),
            _ => return Err(inst.error(format_args!("with {decoration:?} is not supported"))),
        };
        inst.finish().map(|()| value)
    }
}

//! The attributes that say which threads are to run a parallel loop.

use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{AttrCodec, DialectAttr, EnumDef, EnumStyle, Keywords};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Context, Result, enum_attr};

enum_attr! {
    /// The id that a loop's variable comes from: along an axis, or a digit of the linear id.
    pub enum MappingId("gpu.thread", Angled) {
        X = 0 => "x",
        Y = 1 => "y",
        Z = 2 => "z",
        Linear0 = 3 => "linear_dim_0",
        Linear1 = 4 => "linear_dim_1",
        Linear2 = 5 => "linear_dim_2",
        Linear3 = 6 => "linear_dim_3",
        Linear4 = 7 => "linear_dim_4",
        Linear5 = 8 => "linear_dim_5",
        Linear6 = 9 => "linear_dim_6",
        Linear7 = 10 => "linear_dim_7",
        Linear8 = 11 => "linear_dim_8",
        Linear9 = 12 => "linear_dim_9",
    }
}

const fn level(name: &'static str) -> EnumDef {
    EnumDef { name, style: EnumStyle::Angled, ..*MappingId::DEF }
}

pub(crate) static BLOCK: EnumDef = level("gpu.block");
pub(crate) static WARPGROUP: EnumDef = level("gpu.warpgroup");
pub(crate) static WARP: EnumDef = level("gpu.warp");
pub(crate) static LANE: EnumDef = level("gpu.lane");

/// What runs the iterations along one dimension of an `scf.forall`, from the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MappingLevel {
    /// `#gpu.lane`.
    Lane,
    /// `#gpu.thread`.
    Thread,
    /// `#gpu.warp`.
    Warp,
    /// `#gpu.warpgroup`.
    Warpgroup,
    /// `#gpu.block`.
    Block,
}

impl MappingId {
    /// Reads an item of the mapping of an `scf.forall`, such as `#gpu.block<y>`.
    pub fn decode_with_level(cx: &Context, attr: Attr) -> Option<(MappingLevel, Self)> {
        let levels = [
            (MappingLevel::Lane, &LANE),
            (MappingLevel::Thread, Self::DEF),
            (MappingLevel::Warp, &WARP),
            (MappingLevel::Warpgroup, &WARPGROUP),
            (MappingLevel::Block, &BLOCK),
        ];
        let mut levels = levels.into_iter();
        levels.find_map(|(level, def)| Some((level, Self::from_value(def.decode(cx, attr)?)?)))
    }
}

enum_attr! {
    /// The id that runs along one dimension of an `scf.parallel`.
    pub enum Processor("gpu.processor", Spaced) {
        BlockX = 0 => "block_x",
        BlockY = 1 => "block_y",
        BlockZ = 2 => "block_z",
        ThreadX = 3 => "thread_x",
        ThreadY = 4 => "thread_y",
        ThreadZ = 5 => "thread_z",
        /// None, so the dimension stays a loop:
        Sequential = 6 => "sequential",
    }
}

/// `#gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>`: how one
/// dimension of an `scf.parallel` is to be spread over a launch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoopDimMap {
    /// The id that it takes.
    pub processor: Processor,
    /// From that id to the number of the iteration.
    pub map: AffineMap,
    /// From the number of iterations to the number of ids.
    pub bound: AffineMap,
}

impl LoopDimMap {
    pub(crate) fn parse(parser: &mut Parser) -> Result<Attr> {
        const NEEDS_FIELDS: &str = "expected each of 'processor', 'map' and 'bound' once";
        let (cx, start) = (parser.context(), parser.offset());
        let (mut processor, mut map, mut bound) = (None, None, None);
        parser.delimited("<", ">", |parser| {
            if processor.is_none() && parser.eat_keyword("processor") {
                parser.expect("=")?;
                processor = Processor::decode(cx, Processor::parse(parser)?);
            } else if map.is_none() && parser.eat_keyword("map") {
                parser.expect("=")?;
                map = Some(AffineMap::parse_body(parser)?);
            } else if bound.is_none() && parser.eat_keyword("bound") {
                parser.expect("=")?;
                bound = Some(AffineMap::parse_body(parser)?);
            } else {
                return Err(parser.error(NEEDS_FIELDS));
            }
            Ok(())
        })?;
        let (Some(processor), Some(map), Some(bound)) = (processor, map, bound) else {
            return Err(parser.error_at(start, NEEDS_FIELDS));
        };
        Ok(cx.attr(Self { processor, map, bound }))
    }
}

impl DialectAttr for LoopDimMap {
    fn print(&self, printer: &mut Printer) {
        printer.text("#gpu.loop_dim_map<processor = ");
        Processor::DEF.print_keywords(printer, self.processor as u32);
        printer.display(format_args!(", map = {}, bound = {}>", self.map, self.bound));
    }
}

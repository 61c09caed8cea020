//! Random types and attributes, from a seed.

use gyre_ir_core::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet};
use gyre_ir_core::attrs::*;
use gyre_ir_core::types::*;
use gyre_ir_core::{Context, FloatFormat, Name};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.next() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn list<T>(&mut self, longest: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(longest + 1)).map(|_| item(self)).collect()
    }

    pub fn maybe<T>(&mut self, item: impl FnMut(&mut Self) -> T) -> Option<T> {
        self.list(1, item).pop()
    }

    /// Often an edge of some width.
    fn bits(&mut self) -> u64 {
        let (any, power) = (self.next(), 1 << self.below(64));
        self.pick(&[any, any, 0, u64::MAX, power, power - 1])
    }

    fn name(&mut self, cx: &Context) -> Name {
        let names = ["a", "b.c", "true", "a b", "1st", "\"\\\n", "größe", "$", "x-y", "i32"];
        cx.name(self.pick(&names))
    }

    fn integer_type(&mut self, cx: &Context) -> Type {
        let signedness =
            self.pick(&[Signedness::Signless, Signedness::Signed, Signedness::Unsigned]);
        cx.ty(IntegerType { width: self.pick(&[1, 3, 8, 17, 32, 64]), signedness })
    }

    fn number_type(&mut self, cx: &Context) -> Type {
        let format = self.pick(&FloatFormat::ALL);
        match self.below(5) {
            0 => Type::INDEX,
            1 | 2 if format.width() <= 64 => Type::float(format),
            _ => self.integer_type(cx),
        }
    }

    fn extent(&mut self) -> Extent {
        self.maybe(|r| r.below(12) as i64).map_or(Extent::Dynamic, Extent::Static)
    }

    pub fn ty(&mut self, cx: &Context, depth: usize) -> Type {
        let (element, shape) = (self.number_type(cx), Shape::from(self.list(3, Self::extent)));
        let types = |r: &mut Self, longest| r.list(longest, |r| r.ty(cx, depth - 1));
        match self.below(if depth == 0 { 8 } else { 12 }) {
            0 => self.pick(&[Type::NONE, Type::float(FloatFormat::ALL[0])]),
            1 => {
                let dim = |r: &mut Self| VectorDim {
                    size: 1 + r.below(9) as u64,
                    scalable: r.below(4) == 0,
                };
                cx.ty(VectorType { dims: self.list(3, dim).into(), element })
            }
            2 => {
                let layout = self.maybe(|r| r.layout(cx, shape.len()));
                let memory_space = self.maybe(|r| cx.attr(r.name(cx)));
                cx.ty(MemRefType { shape, element, layout, memory_space })
            }
            3 => cx.ty(UnrankedMemRefType { element, memory_space: self.maybe(|_| Attr::TRUE) }),
            4 => cx.ty(UnrankedTensorType(cx.ty(ComplexType(self.integer_type(cx))))),
            5 => {
                let text = cx.name(self.pick(&["t", "t<[1]>", "\"any text\""]));
                cx.ty(OpaqueType { dialect: cx.name("other"), text })
            }
            6 | 7 => element,
            8 => cx.ty(TupleType(types(self, 20).into())),
            9 => cx.ty(FunctionType { inputs: types(self, 2), results: types(self, 2) }),
            _ => cx.ty(TensorType {
                shape,
                element,
                encoding: self.maybe(|r| r.attr(cx, depth - 1)),
            }),
        }
    }

    fn layout(&mut self, cx: &Context, rank: usize) -> Attr {
        let strides = (0..rank).map(|_| self.extent()).collect();
        let shifted = (0..rank as u32).map(|dim| AffineExpr::Dim(dim) + 1).chain([7.into()]);
        match self.below(2) {
            0 => cx.attr(StridedLayout { strides, offset: self.extent() }),
            _ => cx.attr(AffineMap { dims: rank as u32, symbols: 0, results: shifted.collect() }),
        }
    }

    /// An expression over two dimensions and two symbols, and its value for `inputs` as it was
    /// before it was simplified.
    pub fn affine(
        &mut self,
        depth: usize,
        dims: bool,
        inputs: [i64; 4],
    ) -> (AffineExpr, Option<i64>) {
        use AffineOperator::*;
        if depth == 0 || self.below(6) == 0 {
            let (at, number) = (self.below(2), self.pick(&[-4, -1, 0, 1, 2, 2, 3, 4, 4, 8]));
            return match self.below(4) {
                0 | 1 if dims => (AffineExpr::Dim(at as u32), Some(inputs[at])),
                2 => (AffineExpr::Symbol(at as u32), Some(inputs[2 + at])),
                _ => (number.into(), Some(number)),
            };
        }
        let operator = self.pick(&[Add, Add, Add, Mul, Mul, Mod, FloorDiv, CeilDiv]);
        let (lhs, a) = self.affine(depth - 1, dims, inputs);
        let (rhs, b) = match operator {
            Add => self.affine(depth - 1, dims, inputs),
            _ => self.affine(depth / 4, false, inputs),
        };
        (AffineExpr::binary(operator, lhs, rhs), a.zip(b).and_then(|(a, b)| operator.apply(a, b)))
    }

    /// A number, or a tensor of numbers.
    pub fn constant(&mut self, cx: &Context) -> Attr {
        let element = self.number_type(cx);
        let shape = Shape::from(self.list(3, |r| Extent::Static(r.pick(&[0, 1, 2, 3, 11]))));
        let count = element_count(&shape).unwrap();
        let (ty, count) = match self.below(3) {
            0 => (cx.ty(TensorType { shape, element, encoding: None }), self.pick(&[1, count])),
            _ => (element, 1),
        };
        let mask = u64::MAX >> (64 - element.constant_width(cx).unwrap());
        Attr::from_bits(cx, ty, (0..count).map(|_| self.bits() & mask)).unwrap()
    }

    fn location(&mut self, cx: &Context, depth: usize) -> Attr {
        let (name, start) = (self.name(cx), (self.below(3) as u32, self.below(3) as u32));
        let mut inner = || self.location(cx, depth - 1);
        match (depth, start.0) {
            (0, 0) => cx.attr(Location::Named(name, None)),
            (0, _) => cx.attr(Location::File { name, start, end: (1, 1) }),
            (_, 0) => cx.attr(Location::Named(name, Some(inner()))),
            (_, 1) => cx.attr(Location::CallSite { callee: inner(), caller: inner() }),
            _ => Location::fuse(cx, Some(cx.attr(name)), &[inner(), inner()]),
        }
    }

    pub fn dictionary(&mut self, cx: &Context, depth: usize) -> DictionaryAttr {
        let entry = |r: &mut Self| NamedAttr { name: r.name(cx), value: r.attr(cx, depth) };
        DictionaryAttr::new(cx, self.list(3, entry))
    }

    pub fn attr(&mut self, cx: &Context, depth: usize) -> Attr {
        let expr = |r: &mut Self| r.affine(1, true, [0; 4]).0;
        match self.below(if depth == 0 { 12 } else { 16 }) {
            0 => self.pick(&[Attr::UNIT, Attr::TRUE, cx.attr(BytesAttr([0xFF, 0].into()))]),
            1 => cx.attr(self.name(cx)),
            2 => cx.attr(SymbolRef {
                root: self.name(cx),
                nested: self.list(2, |r| r.name(cx)).into(),
            }),
            3 => {
                let element = self.pick(&[Type::I64, Type::F64]);
                cx.attr(DenseArrayAttr { element, bits: self.list(3, Self::bits).into() })
            }
            4 => cx.attr(AffineMap { dims: 2, symbols: 2, results: self.list(3, expr) }),
            5 => {
                let constraint =
                    AffineConstraint { expr: expr(self), is_equality: self.below(2) == 0 };
                cx.attr(IntegerSet { dims: 2, symbols: 2, constraints: vec![constraint] })
            }
            6 => self.location(cx, depth),
            7 => {
                cx.attr(TypedStringAttr { text: cx.attr(self.name(cx)), ty: self.number_type(cx) })
            }
            8..12 => self.constant(cx),
            12 => cx.attr(ArrayAttr(self.list(3, |r| r.attr(cx, depth - 1)).into())),
            13 => cx.attr(self.dictionary(cx, depth - 1)),
            _ => cx.attr(self.ty(cx, depth - 1)),
        }
    }
}

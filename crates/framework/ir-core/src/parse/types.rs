//! Types.

use smallvec::SmallVec;

use super::Parser;
use crate::affine::AffineMap;
use crate::attrs::{Attr, AttrKind};
use crate::diagnostic::Result;
use crate::number::FloatFormat;
use crate::types::{
    ComplexType, Extent, FunctionType, IntegerType, MemRefType, OpaqueType, Shape, Signedness,
    TensorType, TupleType, Type, TypeKind, UnrankedMemRefType, UnrankedTensorType, VectorDim,
    VectorType,
};

/// The spellings of the last few compound types. Programs repeat a handful of long ones, and
/// comparing bytes is much faster than parsing and interning them again.
#[derive(Default)]
pub(super) struct RecentTypes<'s> {
    entries: SmallVec<[(&'s str, Type); 16]>,
    replace_next: usize,
}

impl<'s> RecentTypes<'s> {
    /// Each spelling ends with `>`, so one that `text` starts with is the whole type.
    #[inline]
    fn find(&self, text: &[u8]) -> Option<(&'s str, Type)> {
        self.entries.iter().copied().find(|(spelling, _)| {
            text.get(spelling.len() - 1) == Some(&b'>') && text.starts_with(spelling.as_bytes())
        })
    }

    fn insert(&mut self, spelling: &'s str, ty: Type) {
        if self.entries.len() < self.entries.inline_size() {
            return self.entries.push((spelling, ty));
        }
        self.entries[self.replace_next] = (spelling, ty);
        self.replace_next = (self.replace_next + 1) % self.entries.len();
    }
}

#[inline(always)]
fn scalar_type(word: &[u8]) -> Option<Type> {
    Some(match word {
        b"i32" => Type::I32,
        b"f32" => Type::F32,
        b"index" => Type::INDEX,
        b"i1" => Type::I1,
        b"none" => Type::NONE,
        _ => Type::float(FloatFormat::from_keyword(str::from_utf8(word).ok()?)?),
    })
}

/// The signedness and the digits of a word like `ui8`.
fn integer_type_parts(word: &str) -> Option<(Signedness, &str)> {
    let prefixes =
        [("i", Signedness::Signless), ("si", Signedness::Signed), ("ui", Signedness::Unsigned)];
    let (signedness, digits) = prefixes.into_iter().find_map(|(prefix, signedness)| {
        word.strip_prefix(prefix).map(|digits| (signedness, digits))
    })?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((signedness, digits))
}

/// The rank of the memrefs that an attribute can be the layout of.
fn layout_rank(kind: &AttrKind) -> Option<usize> {
    match kind {
        AttrKind::Strided(layout) => Some(layout.strides.len()),
        AttrKind::AffineMap(map) => Some(map.dims as usize),
        _ => None,
    }
}

impl<'s> Parser<'s> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        let word = self.peek_identifier();
        matches!(self.peek(), b'(' | b'!')
            || matches!(word, "vector" | "memref" | "tensor" | "complex" | "tuple")
            || scalar_type(word.as_bytes()).is_some()
            || integer_type_parts(word).is_some()
    }

    /// Takes a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        if matches!(self.peek(), b'i' | b'f') { self.scalar_type() } else { self.other_type() }
    }

    fn other_type(&mut self) -> Result<Type> {
        // Inside a recursive type, a spelling can mean something else than outside.
        if !self.open_types.is_empty() {
            return self.nested(Self::compound_type);
        }
        if let Some((spelling, ty)) = self.recent_types.find(self.rest) {
            self.advance(spelling.len());
            return Ok(ty);
        }
        let start = self.offset();
        let ty = self.nested(Self::compound_type)?;
        let spelling = self.between(start, self.previous_end());
        // In an alias, a remembered spelling would hide how deep and how long its type is.
        if spelling.ends_with('>') && self.expansion.is_none() {
            self.recent_types.insert(spelling, ty);
        }
        Ok(ty)
    }

    /// Takes one or more types with commas between them.
    pub fn types(&mut self, types: &mut impl Extend<Type>) -> Result {
        self.each(|parser| parser.ty().map(|ty| types.extend([ty])))
    }

    /// Takes `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Takes what follows the arrow of a function type: one type, or a list in parentheses.
    pub fn result_types(&mut self, types: &mut impl Extend<Type>) -> Result {
        let mut one = |parser: &mut Self| parser.ty().map(|ty| types.extend([ty]));
        if self.eat("(") { self.each_until(")", one) } else { one(self) }
    }

    /// Takes `(inputs) -> results`.
    pub fn function_type(&mut self) -> Result<FunctionType> {
        if self.at("!") {
            let (start, ty) = (self.offset(), self.ty()?);
            let function = ty.get(self.cx).cloned();
            return function.ok_or_else(|| self.error_at(start, "expected a function type"));
        }
        let (inputs, mut results) = (self.delimited("(", ")", Self::ty)?, Vec::new());
        self.expect("->")?;
        self.result_types(&mut results)?;
        Ok(FunctionType { inputs, results })
    }

    /// Takes a type that `allowed` accepts. `role` says what it is for, as in "a vector's element".
    pub fn type_where(&mut self, role: &str, allowed: impl Fn(&TypeKind) -> bool) -> Result<Type> {
        let (start, ty) = (self.offset(), self.ty()?);
        if !allowed(ty.kind(self.cx)) {
            let message = format_args!("{role} can't be of type {}", ty.display(self.cx));
            return Err(self.error_at(start, message));
        }
        Ok(ty)
    }

    fn scalar_type(&mut self) -> Result<Type> {
        let length = self.identifier_length();
        let ty = match scalar_type(&self.rest[..length]) {
            Some(ty) => ty,
            None => self.integer_type(self.peek_identifier())?,
        };
        self.advance(length);
        Ok(ty)
    }

    #[inline(never)]
    fn integer_type(&self, word: &str) -> Result<Type> {
        let (signedness, digits) =
            integer_type_parts(word).ok_or_else(|| self.expected("a type"))?;
        let limit = IntegerType::MAX_WIDTH;
        match digits.parse() {
            Ok(width) if width <= limit => Ok(self.cx.ty(IntegerType { width, signedness })),
            _ => Err(self.error(format_args!("an integer is limited to {limit} bits"))),
        }
    }

    fn compound_type(&mut self) -> Result<Type> {
        let word = self.peek_identifier();
        let body: fn(&mut Self) -> Result<Type> = match word {
            "vector" => Self::vector,
            "memref" => Self::memref,
            "tensor" => Self::tensor,
            "complex" => Self::complex,
            "tuple" => Self::tuple,
            _ if self.at("!") => return self.dialect_type(),
            _ if self.at("(") => return Ok(self.cx.ty(self.function_type()?)),
            _ => return self.scalar_type(),
        };
        self.advance(word.len());
        self.enclosed("<", ">", body)
    }

    /// Takes the decimal digits of a size, which an `x` may follow directly.
    pub fn size(&mut self) -> Result<i64> {
        let (start, length) = (self.offset(), self.scan(0, |byte| byte.is_ascii_digit()));
        if length == 0 {
            return Err(self.expected("a size"));
        }
        self.take(length).parse().map_err(|_| self.error_at(start, "this size is out of range"))
    }

    /// Takes the `4x?x` before an element type.
    pub fn shape(&mut self) -> Result<Shape> {
        let mut shape = Shape::new();
        while self.at("?") || self.peek().is_ascii_digit() {
            shape.push(if self.eat("?") { Extent::Dynamic } else { Extent::Static(self.size()?) });
            self.expect("x")?;
        }
        Ok(shape)
    }

    /// Takes a shape, or `*x`.
    fn shape_or_unranked(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") { self.expect("x").map(|()| None) } else { self.shape().map(Some) }
    }

    fn vector(&mut self) -> Result<Type> {
        let mut dims = SmallVec::new();
        while self.at("[") || self.peek().is_ascii_digit() {
            let (start, scalable) = (self.offset(), self.at("["));
            let size = if scalable { self.enclosed("[", "]", Self::size)? } else { self.size()? };
            if size == 0 {
                return Err(self.error_at(start, "a vector can't be empty"));
            }
            dims.push(VectorDim { size: size as u64, scalable });
            self.expect("x")?;
        }
        let element = self.type_where("a vector's element", |kind| {
            matches!(kind, TypeKind::Integer(_) | TypeKind::Index(_) | TypeKind::Float(_))
        })?;
        Ok(self.cx.ty(VectorType { dims, element }))
    }

    fn tensor(&mut self) -> Result<Type> {
        use TypeKind::*;
        let shape = self.shape_or_unranked()?;
        let element = self.type_where("a tensor's element", |kind| {
            matches!(
                kind,
                Integer(_) | Index(_) | Float(_) | Complex(_) | Vector(_) | Opaque(_) | Dialect(_)
            )
        })?;
        let Some(shape) = shape else { return Ok(self.cx.ty(UnrankedTensorType(element))) };
        let encoding = self.eat(",").then(|| self.attr()).transpose()?;
        Ok(self.cx.ty(TensorType { shape, element, encoding }))
    }

    fn memref(&mut self) -> Result<Type> {
        use TypeKind::*;
        let shape = self.shape_or_unranked()?;
        let element = self.type_where("a memref's element", |kind| {
            matches!(
                kind,
                Integer(_)
                    | Index(_)
                    | Float(_)
                    | Complex(_)
                    | Vector(_)
                    | MemRef(_)
                    | UnrankedMemRef(_)
            )
        })?;
        let (mut layout, mut memory_space) = (Option::<Attr>::None, Option::None);
        while self.eat(",") {
            let (start, attr) = (self.offset(), self.attr()?);
            let rank = shape.as_ref().map(|shape| shape.len());
            let problem = match (attr.kind(self.cx), layout_rank(attr.kind(self.cx))) {
                _ if memory_space.is_some() => "the memory space must come last",
                (_, Some(_)) if layout.is_some() => "a memref has only one layout",
                (_, dims @ Some(_)) if dims != rank => "the layout must have the memref's rank",
                (_, Some(_)) => {
                    layout = Some(attr);
                    continue;
                }
                (AttrKind::Integer(_) | AttrKind::String(_) | AttrKind::Dictionary(_), _)
                | (AttrKind::TypedString(_), _)
                | (AttrKind::Enum(_) | AttrKind::Opaque(_) | AttrKind::Dialect(_), _) => {
                    memory_space = Some(attr);
                    continue;
                }
                _ => "this attribute is neither a layout nor a memory space",
            };
            return Err(self.error_at(start, problem));
        }
        let is_default = |space: Attr| space.as_int(self.cx).is_some_and(|int| int.is_zero());
        let memory_space = memory_space.filter(|&space| !is_default(space));
        let layout = layout.filter(|map| !map.get(self.cx).is_some_and(AffineMap::is_identity));
        Ok(match shape {
            Some(shape) => self.cx.ty(MemRefType { shape, element, layout, memory_space }),
            Option::None => self.cx.ty(UnrankedMemRefType { element, memory_space }),
        })
    }

    fn complex(&mut self) -> Result<Type> {
        let part = self.type_where("a complex number's part", |kind| {
            matches!(kind, TypeKind::Integer(_) | TypeKind::Float(_))
        })?;
        Ok(self.cx.ty(ComplexType(part)))
    }

    fn tuple(&mut self) -> Result<Type> {
        let mut types = Vec::new();
        if !self.at(">") {
            self.types(&mut types)?;
        }
        Ok(self.cx.ty(TupleType(types.into())))
    }

    fn dialect_type(&mut self) -> Result<Type> {
        self.dialect_symbol(
            |aliases| &aliases.types,
            |parser, dialect, mnemonic| {
                let entry = dialect.types.iter().find(|entry| entry.0 == mnemonic);
                entry.map(|entry| entry.1(parser))
            },
            |parser, dialect, text| Ok(parser.cx.ty(OpaqueType { dialect, text })),
        )
    }

    /// Runs `parse` inside the body of a recursive type, which the body may refer to.
    pub fn inside_type<T>(&mut self, ty: Type, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.open_types.push(ty);
        let parsed = parse(self);
        self.open_types.pop();
        parsed
    }

    /// Whether the body of a recursive type is being read.
    pub fn is_inside_type(&self, ty: Type) -> bool {
        self.open_types.contains(&ty)
    }
}

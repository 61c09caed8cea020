//! The types of SPIR-V that stand for those of the source dialects.

use std::cell::RefCell;
use std::rc::Rc;

use gyre_arith::FastMath;
use gyre_dialect_conversion::{Materialization, Reason, Replacements, TypeConverter, Types};
use gyre_ir_core::builtin::UnrealizedCast;
use gyre_ir_core::types::element_count;
use gyre_ir_core::types::{ComplexType, IntegerType, TensorType, TypeKind, VectorType};
use gyre_ir_core::{Builder, Context, HandleMap, Type, Value};
use gyre_spirv_dialect::enums::{Capability, ClientApi, StorageClass};
use gyre_spirv_dialect::{TargetEnv, types};

use crate::buffer::Buffer;
use crate::storage::Api;
use crate::{Outcome, decline, integers, require};

/// The most members that one instruction can list.
const MAX_TENSOR_LEN: u64 = 65_532;

/// How many bits `index` has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IndexWidth {
    /// 32.
    #[default]
    Bits32,
    /// 64, which needs `Int64`.
    Bits64,
}

/// The choices that a lowering makes. The default is what MLIR's conversion passes do.
#[derive(Clone, Copy, Debug)]
pub struct LoweringOptions {
    /// How many bits `index` has.
    pub index_width: IndexWidth,
    /// Whether narrow integers that the target lacks are [kept in 32 bits](crate::integers).
    pub emulate_narrow_integers: bool,
    /// Whether the same is done where the target has them. Memory still holds them as they are.
    pub widen_narrow_integers: bool,
    /// Whether integers of other widths up to 64, such as `i48`, are kept in 32 or 64 bits.
    pub emulate_odd_integers: bool,
    /// Whether narrow floats that the target lacks become `f32`. That rounds differently.
    pub widen_narrow_floats: bool,
    /// Whether floats of 8 bits become integers with the same bits, which can only be moved.
    pub byte_floats_as_integers: bool,
    /// Whether other memory spaces [stand for storage classes](crate::storage_class_for).
    pub map_memory_spaces: bool,
    /// Whether arithmetic on floats is [protected from the driver's rewrites](crate::floats).
    pub exact_floats: bool,
    /// The flags that every op on floats has, besides its own.
    pub fast_math: FastMath,
    /// Whether overflow flags become decorations. Those make an overflow undefined behaviour, even
    /// if its result is never used.
    pub wrap_decorations: bool,
    /// Whether ops that aren't converted may remain, with casts between them and the others.
    pub keep_casts: bool,
    /// Whether equal [constants](crate::constants::constant) are one op, at the start of their
    /// function.
    pub share_constants: bool,
    /// Whether the results of loops and selections pass through variables, in place of phis.
    pub results_in_variables: bool,
}

impl Default for LoweringOptions {
    fn default() -> Self {
        Self {
            index_width: IndexWidth::default(),
            emulate_narrow_integers: true,
            widen_narrow_integers: false,
            emulate_odd_integers: false,
            widen_narrow_floats: true,
            map_memory_spaces: false,
            exact_floats: false,
            byte_floats_as_integers: true,
            fast_math: FastMath::NONE,
            wrap_decorations: true,
            keep_casts: true,
            share_constants: false,
            results_in_variables: true,
        }
    }
}

impl LoweringOptions {
    /// The choices for lowering a whole kernel, with exactly the results that its source means.
    pub fn complete() -> Self {
        Self {
            emulate_odd_integers: true,
            widen_narrow_floats: false,
            results_in_variables: false,
            map_memory_spaces: true,
            exact_floats: true,
            byte_floats_as_integers: false,
            wrap_decorations: false,
            keep_casts: false,
            share_constants: true,
            ..Self::default()
        }
    }
}

/// Gives a type of another dialect the builtin or SPIR-V type that stands for it, or `None` if it
/// doesn't know the type.
pub type TypeRule = fn(&Context, Type) -> Option<Type>;

/// Converts types for one target. Patterns also ask it what that target has.
#[derive(Debug)]
pub struct Converter {
    target: TargetEnv,
    options: LoweringOptions,
    type_rules: Vec<TypeRule>,
    buffers: RefCell<HandleMap<Type, Option<Rc<Buffer>>>>,
}

impl Converter {
    /// A converter for a target.
    pub fn new(target: TargetEnv, options: LoweringOptions) -> Self {
        Self { target, options, type_rules: Vec::new(), buffers: RefCell::default() }
    }

    /// The same with rules for the types that it doesn't know. The first that applies counts.
    pub fn with_type_rules(self, type_rules: Vec<TypeRule>) -> Self {
        Self { type_rules, ..self }
    }

    /// What the target has.
    pub fn target(&self) -> &TargetEnv {
        &self.target
    }

    /// The choices that it was made with.
    pub fn options(&self) -> &LoweringOptions {
        &self.options
    }

    /// Which kind of module the target takes.
    pub fn api(&self) -> Api {
        if self.target.has(Capability::Kernel) { Api::OpenCl } else { Api::Vulkan }
    }

    /// Whether the module is translated to WGSL. Its [API](Converter::api) is then Vulkan's.
    pub fn is_webgpu(&self) -> bool {
        self.target.attr().client_api == ClientApi::WebGpu
    }

    /// The type that stands for `index`.
    pub fn index_type(&self) -> Type {
        match self.options.index_width {
            IndexWidth::Bits32 => Type::I32,
            IndexWidth::Bits64 => Type::I64,
        }
    }

    /// The type that stands for a type.
    ///
    /// # Errors
    /// If the target has no such type and can't emulate it.
    pub fn convert_type(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        match ty.kind(cx) {
            TypeKind::Integer(_) | TypeKind::Index(_) | TypeKind::Float(_) => self.scalar(cx, ty),
            TypeKind::Vector(vector) => self.vector(cx, ty, vector),
            &TypeKind::Complex(ComplexType(part)) => {
                self.check_native(cx, part, None).map(|()| cx.ty(VectorType::flat(2, part)))
            }
            TypeKind::Tensor(tensor) => self.tensor(cx, ty, tensor),
            TypeKind::MemRef(_) => Ok(self.buffer(cx, ty)?.pointer_type),
            _ if let Some(&matrix) = ty.get(cx) => {
                let converted = crate::matrix::convert(cx, matrix)?;
                self.check_native(cx, converted, None).map(|()| converted)
            }
            _ if types::is_spirv(cx, ty) => Ok(ty),
            _ if let Some(other) = self.type_rules.iter().find_map(|rule| rule(cx, ty))
                && other != ty =>
            {
                self.convert_type(cx, other)
            }
            _ => decline!("uses {}, which SPIR-V has no type for", ty.display(cx)),
        }
    }

    /// As [`Converter::convert_type`], but integers that the target has are never
    /// [widened](LoweringOptions::widen_narrow_integers).
    ///
    /// # Errors
    /// As [`Converter::convert_type`].
    pub fn native_type(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        let converted = self.convert_type(cx, ty)?;
        let lane = ty.scalar(cx);
        Ok(if self.widens(cx, lane) { converted.with_scalar(cx, lane) } else { converted })
    }

    /// Whether a scalar is an integer that is kept in 32 bits although the target has it.
    pub(crate) fn widens(&self, cx: &Context, ty: Type) -> bool {
        self.options.widen_narrow_integers
            && matches!(ty.get(cx), Some(IntegerType { width: 8 | 16, .. }))
            && self.check_native(cx, ty, None).is_ok()
    }

    /// The integer with a power of two of bytes that holds one of an odd width, as `i64` does `i48`.
    pub(crate) fn padded(&self, cx: &Context, ty: Type) -> Option<Type> {
        let &IntegerType { width, signedness } = ty.get(cx)?;
        let is_odd = (3..64).contains(&width) && !width.is_power_of_two();
        (is_odd && self.options.emulate_odd_integers)
            .then(|| cx.ty(IntegerType { width: width.next_power_of_two().max(8), signedness }))
    }

    /// How a memref type is laid out in SPIR-V.
    ///
    /// # Errors
    /// If the type has no rank, no strides or no storage class, if it is too large for `index`, or
    /// if the target can't store its elements.
    pub fn buffer(&self, cx: &Context, memref: Type) -> Outcome<Rc<Buffer>> {
        if let Some(known) = &self.buffers.borrow()[memref] {
            return Ok(Rc::clone(known));
        }
        let buffer = Rc::new(Buffer::new(self, cx, memref)?);
        self.buffers.borrow_mut()[memref] = Some(Rc::clone(&buffer));
        Ok(buffer)
    }

    /// Checks that the target has a type as it is, for values or for memory of some class.
    ///
    /// # Errors
    /// If SPIR-V has no such type, or the target lacks what it needs.
    pub fn check_native(&self, cx: &Context, ty: Type, class: Option<StorageClass>) -> Outcome {
        require!(types::is_spirv(cx, ty), "uses {}, which SPIR-V has no type for", ty.display(cx));
        let lacks = |missing| Reason::from(format!("uses {}, which {missing}", ty.display(cx)));
        self.target.check_type(cx, ty, class).map_err(lacks)
    }

    fn scalar(&self, cx: &Context, ty: Type) -> Outcome<Type> {
        let ty = if ty == Type::INDEX { self.index_type() } else { ty };
        let ty = self.padded(cx, ty).unwrap_or(ty);
        if let Some(&integer) = ty.get::<IntegerType>(cx).filter(|_| self.widens(cx, ty)) {
            return Ok(cx.ty(IntegerType { width: 32, ..integer }));
        }
        self.check_native(cx, ty, None).map(|()| ty).or_else(|reason| match *ty.kind(cx) {
            TypeKind::Integer(IntegerType { width: 2 | 4 | 8 | 16, signedness })
                if self.options.emulate_narrow_integers =>
            {
                Ok(cx.ty(IntegerType { width: 32, signedness }))
            }
            TypeKind::Float(format) if format.width() == 16 && self.options.widen_narrow_floats => {
                Ok(Type::F32)
            }
            TypeKind::Float(format)
                if format.width() == 8 && self.options.byte_floats_as_integers =>
            {
                self.scalar(cx, Type::I8)
            }
            _ => Err(reason),
        })
    }

    /// A flat array, or the only element.
    fn tensor(&self, cx: &Context, ty: Type, tensor: &TensorType) -> Outcome<Type> {
        let element = self.scalar(cx, tensor.element)?;
        match element_count(&tensor.shape) {
            Some(1) => Ok(element),
            Some(len @ 2..=MAX_TENSOR_LEN) => {
                Ok(cx.ty(types::ArrayType { element, len: len as u32, stride: None }))
            }
            _ => decline!(
                "uses {}, but a tensor needs a static shape of 1 to {MAX_TENSOR_LEN} elements",
                ty.display(cx)
            ),
        }
    }

    fn vector(&self, cx: &Context, ty: Type, vector: &VectorType) -> Outcome<Type> {
        let element = self.scalar(cx, vector.element)?;
        if vector.dims.iter().all(|dim| dim.size == 1 && !dim.scalable) {
            return Ok(element);
        }
        let converted = ty.with_scalar(cx, element);
        self.check_native(cx, converted, None).map(|()| converted)
    }
}

impl TypeConverter for Converter {
    fn convert(&self, cx: &Context, ty: Type) -> Outcome<Types> {
        self.convert_type(cx, ty).map(|ty| smallvec::smallvec![ty])
    }

    fn materialize(
        &self,
        builder: &mut Builder,
        _: Materialization,
        inputs: &[Value],
        to: &[Type],
    ) -> Option<Replacements> {
        // An op of SPIR-V in the source takes and gives its narrow integers as they are.
        if let (&[input], &[to]) = (inputs, to) {
            let is_widened = |narrow: Type, wide: Type| {
                self.widens(builder, narrow.scalar(builder))
                    && self.convert_type(builder, narrow).is_ok_and(|ty| ty == wide)
            };
            let from = input.ty(builder);
            if is_widened(from, to) || is_widened(to, from) {
                return Some(smallvec::smallvec![integers::with_type(builder, input, to)]);
            }
        }
        self.options
            .keep_casts
            .then(|| UnrealizedCast::create(builder, inputs, to).outputs(builder).collect())
    }
}

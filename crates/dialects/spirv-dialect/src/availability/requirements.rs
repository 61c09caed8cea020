//! Collecting the needs of ops and types.

use gyre_ir_core::attrs::{EnumAttr, EnumDef};
use gyre_ir_core::{Context, FloatFormat, Interface, Ir, Op, Type, recursive};
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::encoding::Instruction;
use crate::enums::grammar::needs;
use crate::enums::{self, Enum, Needs, StorageClass};
use crate::types::SpirvType;

/// The interface of an op that needs more than its instruction and its enum attributes do.
pub(crate) struct FurtherNeeds(pub(crate) fn(&Ir, Op, &mut Requirements));

impl Interface for FurtherNeeds {}

/// Several [`Needs`], all of which a target must meet.
#[derive(Clone, Debug, Default)]
pub struct Requirements(SmallVec<[&'static Needs; 6]>);

impl Requirements {
    /// Those of an op: of its instruction, and of its declared attributes, such as a variable's
    /// type. The types of its operands and results have their own.
    #[inline]
    pub fn of_op(ir: &Ir, op: Op) -> Self {
        let mut requirements = Self::default();
        requirements.add_op(ir, op);
        requirements
    }

    /// Those of a type, as that of a value or as that of memory of some class.
    #[inline]
    pub fn of_type(cx: &Context, ty: Type, storage_class: Option<StorageClass>) -> Self {
        let mut requirements = Self::default();
        requirements.add_type(cx, ty, storage_class);
        requirements
    }

    /// Whether those of an op follow from its kind and its enum attributes alone.
    pub fn follow_from_enums(ir: &Ir, op: Op) -> bool {
        op.interface::<FurtherNeeds>(ir).is_none()
    }

    /// Each of the needs.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &'static Needs> {
        self.0.iter().copied()
    }

    /// Adds the needs of one thing.
    #[inline]
    pub fn add(&mut self, needs: &'static Needs) {
        if !needs.is_nothing() && !self.0.iter().any(|&known| std::ptr::eq(known, needs)) {
            self.0.push(needs);
        }
    }

    /// Adds the needs of an enum's value, or of each of some flags.
    pub fn add_enum<E: Enum>(&mut self, value: E) {
        self.add_word(E::DEF, E::needs_of, value.word());
    }

    fn add_word(&mut self, def: &EnumDef, needs_of: fn(u32) -> &'static Needs, mut word: u32) {
        if def.separator.is_none() {
            return self.add(needs_of(word));
        }
        while word != 0 {
            self.add(needs_of(1 << word.trailing_zeros()));
            word &= word - 1;
        }
    }

    /// Adds what [`Requirements::of_op`] gives.
    #[inline]
    pub fn add_op(&mut self, ir: &Ir, op: Op) {
        if let Some(instruction) = op.interface::<Instruction>(ir) {
            self.add(instruction.needs);
        }
        for &EnumAttr { def, value } in op.attrs(ir).iter().filter_map(|&attr| attr?.get(ir)) {
            if let Some(index) = enums::ALL.iter().position(|&known| known == def) {
                self.add_word(def, enums::NEEDS[index], value);
            }
        }
        if let Some(FurtherNeeds(add)) = op.interface(ir) {
            add(ir, op, self);
        }
    }

    /// Adds what [`Requirements::of_type`] gives.
    #[inline]
    pub fn add_type(&mut self, cx: &Context, ty: Type, storage_class: Option<StorageClass>) {
        if ty != Type::I32 && ty != Type::F32 && ty != Type::I1 {
            TypeWalk { cx, requirements: self, seen: None }.visit(ty, storage_class, false);
        }
    }
}

struct TypeWalk<'a> {
    cx: &'a Context,
    requirements: &'a mut Requirements,
    /// The structs met inside others. Only those can repeat, or contain themselves.
    seen: Option<HashSet<(Type, Option<StorageClass>)>>,
}

impl TypeWalk<'_> {
    #[recursive]
    fn visit(&mut self, ty: Type, mut class: Option<StorageClass>, in_struct: bool) {
        let Some(kind) = SpirvType::of(self.cx, ty) else { return };
        let (needs, inner) = match kind {
            SpirvType::Bool => return,
            SpirvType::Integer(integer) => (integer_needs(integer.width, class), None),
            SpirvType::Float(format) => {
                if format == FloatFormat::BF16 {
                    self.requirements.add(needs!(_[BFloat16TypeKHR][KHR_bfloat16]));
                }
                (float_needs(format, class), None)
            }
            SpirvType::Vector { element, lanes: ..=4 } => (Needs::NOTHING, Some(element)),
            SpirvType::Vector { element, .. } => (needs!(V1_0 [Vector16] []), Some(element)),
            SpirvType::Pointer(pointer) => {
                class = Some(pointer.storage_class);
                (StorageClass::needs_of(pointer.storage_class.word()), Some(pointer.pointee))
            }
            SpirvType::Array(array) => (Needs::NOTHING, Some(array.element)),
            SpirvType::RuntimeArray(array) => (needs!(V1_0 [Shader] []), Some(array.element)),
            SpirvType::Struct(structure) => {
                if !in_struct || self.seen.get_or_insert_default().insert((ty, class)) {
                    structure.members().iter().for_each(|one| self.visit(one.ty, class, true));
                }
                return;
            }
            SpirvType::Matrix(matrix) => (needs!(V1_0 [Matrix] []), Some(matrix.column)),
            SpirvType::CooperativeMatrix(matrix) => {
                (needs!(_[CooperativeMatrixKHR][KHR_cooperative_matrix]), Some(matrix.element))
            }
            SpirvType::Image(image) => {
                self.requirements.add_enum(image.dim);
                self.requirements.add_enum(image.format);
                (Needs::NOTHING, Some(image.element))
            }
            SpirvType::SampledImage(sampled) => (Needs::NOTHING, Some(sampled.0)),
            SpirvType::Tensor(tensor) => (needs!(_[TensorsARM][ARM_tensors]), Some(tensor.element)),
        };
        if let Some(inner) = inner {
            self.visit(inner, class, in_struct);
        }
        self.requirements.add(needs);
    }
}

fn integer_needs(width: u32, class: Option<StorageClass>) -> &'static Needs {
    storage_needs(width, class).unwrap_or(match width {
        8 => needs!(V1_0 [Int8] []),
        16 => needs!(V1_0 [Int16] []),
        64 => needs!(V1_0 [Int64] []),
        _ => Needs::NOTHING,
    })
}

fn float_needs(format: FloatFormat, class: Option<StorageClass>) -> &'static Needs {
    storage_needs(format.width(), class).unwrap_or(match format {
        FloatFormat::F16 => needs!(V1_0 [Float16] []),
        FloatFormat::F64 => needs!(V1_0 [Float64] []),
        _ => Needs::NOTHING,
    })
}

/// In memory that the host shares, a narrow number needs only to be loaded and stored.
fn storage_needs(width: u32, class: Option<StorageClass>) -> Option<&'static Needs> {
    use StorageClass::*;
    Some(match (width, class?) {
        (8, StorageBuffer | PhysicalStorageBuffer) => {
            needs!(V1_5[StorageBuffer8BitAccess][KHR_8bit_storage])
        }
        (8, Uniform) => needs!(V1_5[UniformAndStorageBuffer8BitAccess][KHR_8bit_storage]),
        (8, PushConstant) => needs!(V1_5[StoragePushConstant8][KHR_8bit_storage]),
        (16, StorageBuffer | PhysicalStorageBuffer) => {
            needs!(V1_3[StorageBuffer16BitAccess][KHR_16bit_storage])
        }
        (16, Uniform) => needs!(V1_3[UniformAndStorageBuffer16BitAccess][KHR_16bit_storage]),
        (16, PushConstant) => needs!(V1_3[StoragePushConstant16][KHR_16bit_storage]),
        (16, Input | Output) => needs!(V1_3[StorageInputOutput16][KHR_16bit_storage]),
        _ => return None,
    })
}

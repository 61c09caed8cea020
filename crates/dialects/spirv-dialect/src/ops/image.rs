//! Reading, writing and sampling images.

use gyre_ir_core::Slot;

use super::prelude::*;
use crate::enums::{Dim, ImageArrayed, ImageOperands as Flags, ImageSamplerUse, ImageSampling};
use crate::types::{ImageType, SampledImageType};

const ACCESS: &str = "$image, $coordinate ([$image_operands])?(, $arguments)? attr-dict \
    : type($image), type($coordinate)(, type($arguments))? -> type($result)";
const COMPARE: &str = "$image, $coordinate, $dref ([$image_operands])?(, $arguments)? attr-dict \
    : type($image), type($coordinate), type($dref)(, type($arguments))? -> type($result)";

ops! {
    /// The image in a sampled image.
    Image = "spirv.Image"(sampled_image: SAMPLED_IMAGE) -> (result = image_of(sampled_image))
        .implements(&core(Code::Image)).pure()
        .format("$sampled_image attr-dict : type($sampled_image)");

    /// The size of an image along each axis, and then its number of layers.
    ImageQuerySize = "spirv.ImageQuerySize"(image: IMAGE) -> (result: INTEGERS)
        .implements(&core(Code::ImageQuerySize)).pure().verify(verify_query_size)
        .format("$image attr-dict : type($image) -> type($result)");

    /// Reads a texel of a storage image.
    ImageRead = "spirv.ImageRead"(image: IMAGE, coordinate: NUMBERS, arguments: [VALUE])
        -> (result: NUMBERS)
        attrs(image_operands: Option<Quoted<Flags>>)
        .implements(&core(Code::ImageRead)).verify(verify_read).format(ACCESS);

    /// Writes a texel of a storage image.
    ImageWrite = "spirv.ImageWrite"
        (image: IMAGE, coordinate: NUMBERS, texel: NUMBERS, arguments: [VALUE])
        attrs(image_operands: Option<Quoted<Flags>>)
        .implements(&core(Code::ImageWrite)).verify(verify_write)
        .format("$image, $coordinate, $texel ([$image_operands])?(, $arguments)? attr-dict \
            : type(operands)");

    /// Reads a texel of a texture, without filtering.
    ImageFetch = "spirv.ImageFetch"(image: IMAGE, coordinate: INTEGERS, arguments: [VALUE])
        -> (result: FOUR_NUMBERS)
        attrs(image_operands: Option<Quoted<Flags>>)
        .implements(&core(Code::ImageFetch)).reads().verify(verify_fetch).format(ACCESS);

    /// Samples a texture at a level of detail that follows from the neighbouring invocations.
    ImageSampleImplicitLod = "spirv.ImageSampleImplicitLod"
        (image: SAMPLED_IMAGE, coordinate: FLOATS, arguments: [VALUE]) -> (result: FOUR_NUMBERS)
        attrs(image_operands: Option<Quoted<Flags>>)
        .convergent().implements(&core(Code::ImageSampleImplicitLod))
        .verify(|ir, op| verify_sample(ir, op, Level::Implicit)).format(ACCESS);

    /// Samples a texture at the level of detail that `Lod` or `Grad` gives.
    ImageSampleExplicitLod = "spirv.ImageSampleExplicitLod"
        (image: SAMPLED_IMAGE, coordinate: NUMBERS, arguments: [VALUE]) -> (result: FOUR_NUMBERS)
        attrs(image_operands: Quoted<Flags>)
        .implements(&core(Code::ImageSampleExplicitLod)).reads()
        .verify(|ir, op| verify_sample(ir, op, Level::Explicit)).format(ACCESS);

    /// Compares a depth with a texture's, at a projective coordinate.
    ImageSampleProjDrefImplicitLod = "spirv.ImageSampleProjDrefImplicitLod"
        (image: SAMPLED_IMAGE, coordinate: NUMBERS, dref = Type::F32, arguments: [VALUE])
        -> (result: NUMBER)
        attrs(image_operands: Option<Quoted<Flags>>)
        .convergent().implements(&core(Code::ImageSampleProjDrefImplicitLod))
        .verify(|ir, op| verify_sample(ir, op, Level::Implicit)).format(COMPARE);

    /// Compares a depth with each of the four texels around a coordinate.
    ImageDrefGather = "spirv.ImageDrefGather"
        (image: SAMPLED_IMAGE, coordinate: FLOATS, dref = Type::F32, arguments: [VALUE])
        -> (result: FOUR_NUMBERS)
        attrs(image_operands: Option<Quoted<Flags>>)
        .implements(&core(Code::ImageDrefGather)).reads().verify(verify_gather).format(COMPARE);
}

const IMAGE_OPERANDS: Slot = ImageRead::IMAGE_OPERANDS;

/// How an op chooses among the levels of detail.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// It uses the first.
    Base,
    /// By derivatives, with an optional `Bias`.
    Implicit,
    /// By a float `Lod`, or by `Grad`.
    Explicit,
    /// By an optional integer `Lod`.
    Indexed,
}

fn image_of(cx: &Context, ty: Type) -> Option<Type> {
    ty.get::<SampledImageType>(cx).map(|sampled| sampled.0)
}

/// The image in an op's first operand.
fn image_type(ir: &Ir, op: Op) -> &ImageType {
    let ty = op.operands(ir)[0].ty(ir);
    image_of(ir, ty).unwrap_or(ty).get(ir).expect("the first operand holds an image")
}

/// Whether images of these dimensions can have levels of detail.
fn has_levels(dim: Dim) -> bool {
    matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
}

fn verify_query_size(ir: &Ir, op: ImageQuerySize) -> Result {
    let image = image_type(ir, *op);
    let axes = match image.dim {
        Dim::Dim1D | Dim::DimBuffer => 1,
        Dim::Dim2D | Dim::DimCube | Dim::DimRect => 2,
        Dim::Dim3D => 3,
        dim => return Err(op.error(ir, format_args!("finds no size in a {} image", dim.keyword()))),
    };
    let needs_level = has_levels(image.dim)
        && image.sampling == ImageSampling::SingleSampled
        && image.sampler_use == ImageSamplerUse::NeedSampler;
    ensure!(ir, op, !needs_level, "can't be used on a texture with levels of detail");
    let wanted = axes + u32::from(image.arrayed == ImageArrayed::Arrayed);
    let found = types::lanes(ir, op.result(ir).ty(ir));
    ensure!(ir, op, found == wanted, "needs a result of {wanted} lanes, not {found}");
    Ok(())
}

fn verify_read(ir: &Ir, op: Op) -> Result {
    verify_storage(ir, op, op.result(ir))
}

fn verify_write(ir: &Ir, op: ImageWrite) -> Result {
    let is_input = image_type(ir, *op).dim == Dim::DimSubpassData;
    ensure!(ir, op, !is_input, "can't write to a SubpassData image");
    verify_storage(ir, *op, op.texel(ir))
}

fn verify_storage(ir: &Ir, op: Op, texel: Value) -> Result {
    let is_texture = image_type(ir, op).sampler_use == ImageSamplerUse::NeedSampler;
    ensure!(ir, op, !is_texture, "can't be used on an image that needs a sampler");
    verify_access(ir, op, texel, Level::Base)
}

fn verify_fetch(ir: &Ir, op: Op) -> Result {
    let image = image_type(ir, op);
    ensure!(ir, op, image.dim != Dim::DimCube, "can't be used on a Cube image");
    let is_texture = image.sampler_use == ImageSamplerUse::NeedSampler;
    ensure!(ir, op, is_texture, "needs an image with NeedSampler");
    verify_access(ir, op, op.result(ir), Level::Indexed)
}

fn verify_gather(ir: &Ir, op: Op) -> Result {
    let is_flat = matches!(image_type(ir, op).dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect);
    ensure!(ir, op, is_flat, "needs a Dim2D, Cube or Rect image");
    verify_sample(ir, op, Level::Base)
}

fn verify_sample(ir: &Ir, op: Op, level: Level) -> Result {
    let is_single = image_type(ir, op).sampling == ImageSampling::SingleSampled;
    ensure!(ir, op, is_single, "can't be used on a MultiSampled image");
    verify_access(ir, op, op.result(ir), level)
}

fn verify_access(ir: &Ir, op: Op, texel: Value, level: Level) -> Result {
    let image = image_type(ir, op);
    if image.element != Type::NONE {
        expect_type(ir, op, "the lanes of a texel", texel.ty(ir).scalar(ir), image.element)?;
    }
    let flags = op.attr(ir, IMAGE_OPERANDS).and_then(|attr| Flags::from_attr(ir, attr));
    let flags = flags.unwrap_or(Flags::NONE);
    let levels = (flags & (Flags::LOD | Flags::GRAD)).iter().count();
    ensure!(ir, op, level != Level::Explicit || levels == 1, "needs either Lod or Grad");

    let mut arguments = op.operand_group(ir, op.kind(ir).signature().operands.len() - 1);
    for flag in flags {
        let name = flag.keyword();
        let own = arguments.split_off(..argument_count(flag));
        let own = own.ok_or_else(|| op.error(ir, format_args!("lacks an argument for {name}")))?;
        for argument in own {
            verify_argument(ir, op, flag, argument.ty(ir), level)?;
        }
    }
    ensure!(ir, op, arguments.is_empty(), "has more arguments than its image operands take");
    Ok(())
}

fn argument_count(flag: Flags) -> usize {
    match flag {
        Flags::GRAD => 2,
        Flags::NON_PRIVATE_TEXEL | Flags::VOLATILE_TEXEL => 0,
        Flags::SIGN_EXTEND | Flags::ZERO_EXTEND | Flags::NONTEMPORAL => 0,
        _ => 1,
    }
}

fn verify_argument(ir: &Ir, op: Op, flag: Flags, ty: Type, level: Level) -> Result {
    let (image, name) = (image_type(ir, op), flag.keyword());
    let wanted = match (flag, level) {
        (Flags::BIAS, Level::Implicit) | (Flags::LOD, Level::Explicit) => FLOAT,
        (Flags::LOD, Level::Indexed) => INTEGER,
        (Flags::GRAD, Level::Explicit) => FLOATS,
        (Flags::BIAS | Flags::LOD | Flags::GRAD, _) => {
            return Err(op.error(ir, format_args!("can't have {name}")));
        }
        (Flags::MIN_LOD, _) => FLOAT,
        (Flags::OFFSET | Flags::CONST_OFFSET, _) => INTEGERS,
        (Flags::OFFSETS | Flags::CONST_OFFSETS, _) => COMPOSITE,
        _ => INTEGER,
    };
    ensure!(ir, op, (wanted.accepts)(ir, ty), "needs {} for {name}", wanted.description);
    if flag == Flags::GRAD {
        let layers = u32::from(image.arrayed == ImageArrayed::Arrayed);
        let axes = types::lanes(ir, op.operands(ir)[1].ty(ir)) - layers;
        ensure!(ir, op, types::lanes(ir, ty) == axes, "needs {axes} lanes in each part of Grad");
    } else if flag == Flags::BIAS || flag == Flags::LOD {
        let fits = has_levels(image.dim) && image.sampling == ImageSampling::SingleSampled;
        ensure!(ir, op, fits, "can have {name} only for an image with levels of detail");
    }
    Ok(())
}

//! The enums of SPIR-V, as Rust values and as attributes.
//!
//! Most are rspirv's types. [`Enum`] turns any of them into an attribute, a keyword or a word.

pub(crate) mod grammar;

use std::marker::PhantomData;

use gyre_ir_core::attrs::{AttrCodec, EnumDef, Keywords};
use gyre_ir_core::parse::Parser;
use gyre_ir_core::print::Printer;
use gyre_ir_core::{Attr, Context, Result, enum_attr};
pub use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, CooperativeMatrixLayout, CooperativeMatrixOperands,
    CooperativeMatrixUse, Decoration, Dim, ExecutionMode, ExecutionModel, FPEncoding,
    FPFastMathMode, FPRoundingMode, FunctionControl, GroupOperation, ImageFormat, ImageOperands,
    LinkageType, LoadCacheControl, LoopControl, MemoryAccess, MemoryModel, MemorySemantics,
    PackedVectorFormat, Scope, SelectionControl, StorageClass, StoreCacheControl,
};

pub use self::grammar::{Extension, Needs};

/// An enum or a set of flags of the dialect.
pub trait Enum: Copy + 'static {
    /// The keywords, as MLIR spells them.
    const DEF: &'static EnumDef;

    /// The value of a number.
    fn from_word(word: u32) -> Option<Self>;

    /// The value's number. For an enum of the specification, it is the word in a binary.
    fn word(self) -> u32;

    /// What the case, or the single flag, of a number needs.
    fn needs_of(_word: u32) -> &'static Needs {
        Needs::NOTHING
    }

    /// The attribute, such as `#spirv.storage_class<Workgroup>`.
    fn attr(self, cx: &Context) -> Attr {
        Self::DEF.encode(cx, self.word())
    }

    /// The value in an attribute of this enum.
    #[inline]
    fn from_attr(cx: &Context, attr: Attr) -> Option<Self> {
        Self::from_word(Self::DEF.decode(cx, attr)?)
    }

    /// The keyword of a case or of a single flag. It is empty for several flags.
    fn keyword(self) -> &'static str {
        Self::DEF.keyword_of(self.word()).unwrap_or_default()
    }

    /// The value of one keyword.
    fn from_keyword(keyword: &str) -> Option<Self> {
        Self::from_word(Self::DEF.value_of(keyword)?)
    }

    /// Reads a keyword, or several flags with `|` between them.
    ///
    /// # Errors
    /// If a word is missing, or is none of the keywords.
    fn parse(parser: &mut Parser) -> Result<Self> {
        let word = Self::DEF.parse_keywords(parser)?;
        Ok(Self::from_word(word).expect("each keyword has a value"))
    }

    /// Prints what [`Enum::parse`] reads.
    fn print(self, printer: &mut Printer) {
        Self::DEF.print_keywords(printer, self.word());
    }
}

fn parse_quoted<E: Enum>(parser: &mut Parser) -> Result<E> {
    let (start, bytes) = (parser.offset(), parser.string_literal()?);
    let text = String::from_utf8_lossy(&bytes);
    let add_flag = |flags, keyword: &str| Some(flags | E::DEF.value_of(keyword.trim())?);
    let word = match E::DEF.separator {
        Some(separator) => text.split(separator).try_fold(0, add_flag),
        None => E::DEF.value_of(&*text),
    };
    let value = word.and_then(E::from_word);
    value.ok_or_else(|| parser.error_at(start, format_args!("'{text}' is not a {}", E::DEF.name)))
}

fn parse_angled<E: Enum>(parser: &mut Parser) -> Result<E> {
    if !parser.at("#") {
        return parser.enclosed("<", ">", E::parse);
    }
    let start = parser.offset();
    let value = E::from_attr(parser.context(), parser.attr()?);
    value.ok_or_else(|| parser.error_at(start, format_args!("expected a {}", E::DEF.name)))
}

macro_rules! codecs {
    ($($(#[$doc:meta])* $codec:ident: $open:literal $close:literal, $parse:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $codec<E>(PhantomData<E>);

        impl<E: Enum> $codec<E> {
            /// Reads a value in this form.
            ///
            /// # Errors
            /// If the text has another form, or an unknown keyword.
            pub fn parse_value(parser: &mut Parser) -> Result<E> {
                $parse(parser)
            }

            /// Prints a value in this form.
            pub fn print_value(printer: &mut Printer, value: E) {
                printer.delimited($open, $close, [value], |printer, value| value.print(printer));
            }
        }

        impl<E: Enum> AttrCodec for $codec<E> {
            type Value = E;
            const DESCRIPTION: &'static str = E::DEF.name;

            #[inline]
            fn decode(cx: &Context, attr: Attr) -> Option<E> {
                E::from_attr(cx, attr)
            }

            fn encode(cx: &Context, value: E) -> Attr {
                value.attr(cx)
            }

            fn parse(parser: &mut Parser) -> Result<Attr> {
                Ok(Self::parse_value(parser)?.attr(parser.context()))
            }

            fn print(printer: &mut Printer, attr: Attr) {
                printer.each(E::from_attr(printer.context(), attr), Self::print_value);
            }
        }
    )*};
}

codecs! {
    /// Declares an op's enum attribute that its syntax writes as `Logical`.
    Bare: "" "", E::parse;
    /// Declares an op's enum attribute that its syntax writes as `<Workgroup>`.
    Angled: "<" ">", parse_angled;
    /// Declares an op's enum attribute that its syntax writes as `"GLCompute"`.
    Quoted: "\"" "\"", parse_quoted;
}

/// Declares enums that MLIR has and Khronos's grammar doesn't.
macro_rules! own_enums {
    ($(
        $(#[$meta:meta])*
        $name:ident $mnemonic:literal { $($case:ident = $value:literal $keyword:literal),* $(,)? }
    )*) => {$(
        enum_attr! {
            $(#[$meta])*
            #[derive(PartialOrd, Ord)]
            pub enum $name($mnemonic, Angled) { $($case = $value => $keyword,)* }
        }

        impl Enum for $name {
            const DEF: &'static EnumDef = <Self as Keywords>::DEF;

            fn from_word(word: u32) -> Option<Self> {
                Self::from_value(word)
            }

            fn word(self) -> u32 {
                self as u32
            }
        }
    )*};
}

own_enums! {
    /// A version of SPIR-V. Its number is the minor version.
    Version "spirv.version" {
        V1_0 = 0 "v1.0", V1_1 = 1 "v1.1", V1_2 = 2 "v1.2", V1_3 = 3 "v1.3",
        V1_4 = 4 "v1.4", V1_5 = 5 "v1.5", V1_6 = 6 "v1.6",
    }
    /// The interface through which a module is run.
    ClientApi "spirv.client_api" {
        Metal = 0 "Metal", OpenCL = 1 "OpenCL", Vulkan = 2 "Vulkan", WebGpu = 3 "WebGPU",
        Unknown = 4 "Unknown",
    }
    /// The maker of a device.
    Vendor "spirv.vendor" {
        Amd = 0 "AMD", Apple = 1 "Apple", Arm = 2 "ARM", Broadcom = 3 "Broadcom",
        Imagination = 4 "Imagination", Intel = 5 "Intel", Nvidia = 6 "NVIDIA",
        Qualcomm = 7 "Qualcomm", SwiftShader = 8 "SwiftShader", Unknown = 9 "Unknown",
    }
    /// The sort of a device.
    DeviceType "spirv.device_type" {
        Cpu = 0 "CPU", DiscreteGpu = 1 "DiscreteGPU", IntegratedGpu = 2 "IntegratedGPU",
        Other = 3 "Other", Unknown = 4 "Unknown",
    }
    /// How a matrix is stored. No op uses it, but MLIR's text may hold it.
    MatrixLayout "spirv.matrixLayout" {
        ColumnMajor = 0 "ColumnMajor", RowMajor = 1 "RowMajor",
        PackedA = 2 "PackedA", PackedB = 3 "PackedB",
    }
    /// Whether an image holds depths.
    ImageDepth "spirv.image_depth_info" {
        NoDepth = 0 "NoDepth", IsDepth = 1 "IsDepth", DepthUnknown = 2 "DepthUnknown",
    }
    /// Whether an image has layers.
    ImageArrayed "spirv.image_arrayed_info" { NonArrayed = 0 "NonArrayed", Arrayed = 1 "Arrayed" }
    /// Whether an image has several samples per texel.
    ImageSampling "spirv.image_sampling_info" {
        SingleSampled = 0 "SingleSampled", MultiSampled = 1 "MultiSampled",
    }
    /// Whether an image is read through a sampler.
    ImageSamplerUse "spirv.image_sampler_use_info" {
        SamplerUnknown = 0 "SamplerUnknown", NeedSampler = 1 "NeedSampler",
        NoSampler = 2 "NoSampler",
    }
}

macro_rules! all {
    ($($name:ident)*) => {
        /// Every enum attribute of the dialect.
        pub(crate) const ALL: &[&EnumDef] = &[$(<$name as Enum>::DEF),*];
        /// The [`Enum::needs_of`] of each of [`ALL`].
        pub(crate) const NEEDS: &[fn(u32) -> &'static Needs] = &[$($name::needs_of),*];
    };
}

// Those that ops hold most often come first, since the list is searched in order.
all! {
    StorageClass SelectionControl LoopControl Scope MemorySemantics MemoryAccess GroupOperation
    FunctionControl ExecutionModel ExecutionMode AddressingModel MemoryModel BuiltIn Capability
    CooperativeMatrixLayout CooperativeMatrixOperands CooperativeMatrixUse Decoration Dim
    FPFastMathMode FPRoundingMode ImageFormat ImageOperands LinkageType LoadCacheControl
    PackedVectorFormat StoreCacheControl Extension Version ClientApi Vendor DeviceType ImageDepth
    ImageArrayed ImageSampling ImageSamplerUse FPEncoding MatrixLayout
}

//! Facts from Khronos's grammar: each enum's keywords, and what each value and opcode needs.
//!
//! The files beside this one are generated. A row of a table is
//! `(version [capabilities] [extensions])`, as in [`Needs`], and then what has those needs.

use gyre_ir_core::attrs::{EnumDef, EnumStyle};
use rspirv::spirv::*;

use super::{Enum, Version};

/// What one instruction, enum value or type needs: one of the capabilities, and either the version
/// or one of the extensions. An empty list asks for nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Needs {
    /// The first version that has it without an extension.
    pub version: Option<Version>,
    /// The capabilities that enable it.
    pub capabilities: &'static [Capability],
    /// The extensions that add it to older versions.
    pub extensions: &'static [Extension],
}

impl Needs {
    /// What every target has.
    pub const NOTHING: &Self =
        &Self { version: Some(Version::V1_0), capabilities: &[], extensions: &[] };

    /// Whether every target meets these needs.
    #[inline]
    pub fn is_nothing(&self) -> bool {
        self.version == Some(Version::V1_0) && self.capabilities.is_empty()
    }
}

/// A `&'static Needs` from `version [capabilities] [extensions]`.
macro_rules! needs {
    (@version _) => { None };
    (@version $version:ident) => { Some($crate::enums::Version::$version) };
    ($version:tt [$($capability:ident)*] [$($extension:ident)*]) => {
        &$crate::enums::Needs {
            version: $crate::enums::grammar::needs!(@version $version),
            capabilities: &[$($crate::enums::Capability::$capability),*],
            extensions: &[$($crate::enums::Extension::$extension),*],
        }
    };
}
pub(crate) use needs;

macro_rules! keywords {
    (enum $name:ident $($rest:tt)*) => {
        keywords!(@ $name, None, $name::from_u32, |case| case as u32, $($rest)*);
    };
    (flags $name:ident $($rest:tt)*) => {
        keywords!(@ $name, Some("|"), $name::from_bits, |flags: $name| flags.bits(), $($rest)*);
    };
    (
        @ $name:ident, $separator:expr, $from:expr, $into:expr, $mnemonic:literal
        $(($($needs:tt)*) $($keyword:ident = $value:literal)*;)*
    ) => {
        impl Enum for $name {
            const DEF: &'static EnumDef = {
                static DEF: EnumDef = EnumDef {
                    name: concat!("spirv.", $mnemonic),
                    style: EnumStyle::Angled,
                    cases: &[$($((stringify!($keyword), $value),)*)*],
                    separator: $separator,
                };
                &DEF
            };

            #[inline]
            fn from_word(word: u32) -> Option<Self> {
                $from(word)
            }

            #[inline]
            fn word(self) -> u32 {
                $into(self)
            }

            #[inline]
            #[allow(clippy::manual_range_patterns)]
            fn needs_of(word: u32) -> &'static Needs {
                match word {
                    $($($value)|* => needs!($($needs)*),)*
                    _ => Needs::NOTHING,
                }
            }
        }
    };
}

macro_rules! opcodes {
    ($(($($needs:tt)*) $($opcode:literal)*;)*) => {
        /// What an instruction of the core set needs.
        #[allow(clippy::manual_range_patterns)]
        pub(crate) const fn opcode_needs(opcode: Op) -> &'static Needs {
            match opcode as u32 {
                $($($opcode)|* => needs!($($needs)*),)*
                _ => Needs::NOTHING,
            }
        }
    };
}

macro_rules! extensions {
    ($($name:ident)*) => {
        /// An extension of SPIR-V, by its name without `SPV_`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(non_camel_case_types)]
        pub enum Extension {
            $(#[doc = concat!("`SPV_", stringify!($name), "`")] $name,)*
        }

        impl Extension {
            /// Every extension, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        static EXTENSION: EnumDef = EnumDef {
            name: "spirv.ext",
            style: EnumStyle::Angled,
            cases: &[$((concat!("SPV_", stringify!($name)), Extension::$name as u32)),*],
            separator: None,
        };
    };
}

include!("capabilities.rs");
include!("enums.rs");
include!("extensions.rs");
include!("opcodes.rs");

impl Enum for Extension {
    const DEF: &'static EnumDef = &EXTENSION;

    fn from_word(word: u32) -> Option<Self> {
        Self::ALL.get(word as usize).copied()
    }

    fn word(self) -> u32 {
        self as u32
    }
}

impl Extension {
    /// The version that made the extension part of the core.
    pub fn core_since(self) -> Option<Version> {
        use Extension::*;
        Some(match self {
            KHR_16bit_storage | KHR_device_group | KHR_multiview | KHR_shader_draw_parameters => {
                Version::V1_3
            }
            KHR_storage_buffer_storage_class | KHR_variable_pointers => Version::V1_3,
            KHR_float_controls | KHR_no_integer_wrap_decoration => Version::V1_4,
            GOOGLE_decorate_string | GOOGLE_hlsl_functionality1 => Version::V1_4,
            KHR_8bit_storage | KHR_physical_storage_buffer | KHR_vulkan_memory_model => {
                Version::V1_5
            }
            EXT_descriptor_indexing | EXT_physical_storage_buffer => Version::V1_5,
            EXT_shader_viewport_index_layer => Version::V1_5,
            KHR_integer_dot_product | KHR_non_semantic_info => Version::V1_6,
            KHR_terminate_invocation | EXT_demote_to_helper_invocation => Version::V1_6,
            _ => return None,
        })
    }

    /// The oldest version in which a module may declare the extension.
    pub fn oldest_version(self) -> Version {
        use Extension::*;
        match self {
            KHR_vulkan_memory_model | KHR_subgroup_uniform_control_flow => Version::V1_3,
            KHR_workgroup_memory_explicit_layout | EXT_mesh_shader => Version::V1_4,
            KHR_ray_tracing => Version::V1_4,
            _ => Version::V1_0,
        }
    }
}

//! What all lowerings to SPIR-V share: the type converter, the target and the pass.
//!
//! A lowering is a function that adds [`Patterns`]. A [`Lowering`] runs any set of them.
//!
//! ```
//! use gyre_ir_core::{Context, Registry, Type};
//! use gyre_ir_core::parse::Parser;
//! use gyre_spirv_conversion::{Converter, LoweringOptions};
//! use gyre_spirv_dialect::TargetEnv;
//!
//! let cx = Context::new(Registry::new().with(gyre_spirv_dialect::register));
//! let converter = Converter::new(TargetEnv::default(), LoweringOptions::default());
//!
//! let indices = Parser::read(&cx, "vector<4xindex>", Parser::ty).unwrap();
//! let converted = converter.convert_type(&cx, indices).unwrap();
//! assert_eq!(converted.display(&cx).to_string(), "vector<4xi32>");
//! let refusal = converter.convert_type(&cx, Type::F64).unwrap_err();
//! assert_eq!(refusal.to_string(), "uses f64, which needs Float64, which the target lacks");
//! ```

mod allocation;
mod buffer;
pub mod constants;
mod converter;
mod element;
pub mod floats;
pub mod functions;
mod globals;
pub mod integers;
mod lowering;
mod matrix;
mod storage;
pub mod words;

pub use gyre_dialect_conversion::{Outcome, decline, require};

pub use self::allocation::{add_variable, allocate};
pub use self::buffer::{Buffer, Encoding};
pub use self::converter::{Converter, IndexWidth, LoweringOptions, TypeRule};
pub use self::element::Element;
pub use self::globals::{add_global, address_of, load_built_in, source_symbols};
pub use self::lowering::{Lowering, PASS_OPTIONS};
pub use self::storage::{Api, atomic_scope, space_in_words, storage_class_for};

/// What a pattern of a lowering to SPIR-V works with.
pub type Rewriter<'a> = gyre_dialect_conversion::Rewriter<'a, Converter>;

/// One pattern of a lowering to SPIR-V.
pub type Pattern = gyre_dialect_conversion::ConversionPattern<Converter>;

/// The patterns of one or more lowerings to SPIR-V.
pub type Patterns = gyre_dialect_conversion::ConversionPatterns<Converter>;

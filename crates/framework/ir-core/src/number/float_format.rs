//! The float types of MLIR and how each lays out its bits.

use std::str::FromStr;

use crate::keyword::UnknownKeyword;

/// How a format spells the values that are not finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Specials {
    /// The top exponent holds the infinities and the NaNs.
    Ieee,
    /// No infinity; the largest magnitude is NaN.
    NanIsAllOnes,
    /// No infinity; what would be negative zero is NaN.
    NanIsNegativeZero,
    /// No infinity and no NaN.
    Absent,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    width: u32,
    precision: u32,
    pub bias: i32,
    pub specials: Specials,
}

macro_rules! float_formats {
    ($($name:ident $keyword:literal $width:literal $precision:literal $bias:literal
        $specials:ident;)*) => {
        /// A float type of MLIR.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $keyword, "`")] $name,)*
        }

        impl FloatFormat {
            /// Every format, in the order of the discriminants.
            pub const ALL: [Self; [$($keyword),*].len()] = [$(Self::$name),*];

            /// The name of the type in MLIR's text.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$name => $keyword,)*
                }
            }

            /// The format that MLIR's text calls `keyword`.
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($keyword => Some(Self::$name),)*
                    _ => None,
                }
            }

            pub(super) const fn layout(self) -> Layout {
                match self {
                    $(Self::$name => Layout {
                        width: $width,
                        precision: $precision,
                        bias: $bias,
                        specials: Specials::$specials,
                    },)*
                }
            }
        }
    };
}

float_formats! {
    //            keyword       width  precision  bias
    F16           "f16"            16    11         15  Ieee;
    BF16          "bf16"           16     8        127  Ieee;
    TF32          "tf32"           19    11        127  Ieee;
    F32           "f32"            32    24        127  Ieee;
    F64           "f64"            64    53       1023  Ieee;
    F80           "f80"            80    64      16383  Ieee;
    F128          "f128"          128   113      16383  Ieee;
    F8E5M2        "f8E5M2"          8     3         15  Ieee;
    F8E4M3        "f8E4M3"          8     4          7  Ieee;
    F8E4M3FN      "f8E4M3FN"        8     4          7  NanIsAllOnes;
    F8E5M2FNUZ    "f8E5M2FNUZ"      8     3         16  NanIsNegativeZero;
    F8E4M3FNUZ    "f8E4M3FNUZ"      8     4          8  NanIsNegativeZero;
    F8E4M3B11FNUZ "f8E4M3B11FNUZ"   8     4         11  NanIsNegativeZero;
    F8E3M4        "f8E3M4"          8     5          3  Ieee;
    F8E8M0FNU     "f8E8M0FNU"       8     1        127  NanIsAllOnes;
    F6E2M3FN      "f6E2M3FN"        6     4          1  Absent;
    F6E3M2FN      "f6E3M2FN"        6     3          3  Absent;
    F4E2M1FN      "f4E2M1FN"        4     2          1  Absent;
}

impl FromStr for FloatFormat {
    type Err = UnknownKeyword;

    fn from_str(word: &str) -> Result<Self, UnknownKeyword> {
        Self::from_keyword(word)
            .ok_or_else(|| UnknownKeyword::new(word, "float type", Self::ALL.map(Self::keyword)))
    }
}

impl FloatFormat {
    /// The number of bits in a value.
    pub const fn width(self) -> u32 {
        self.layout().width
    }

    /// The number of bits in the significand, the leading one included.
    pub const fn precision(self) -> u32 {
        self.layout().precision
    }

    /// Whether a value is a bare exponent, so that there is no sign, zero or subnormal.
    pub(super) const fn is_exponent_only(self) -> bool {
        self.precision() == 1
    }

    pub(super) const fn sign_mask(self) -> u128 {
        (!self.is_exponent_only() as u128) << (self.width() - 1)
    }
}

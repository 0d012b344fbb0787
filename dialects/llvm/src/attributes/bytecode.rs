//! The binary forms of debug information, loop annotations and flags.

use terrace_api::Encoding::{
    Absent, Attr as Required, Attrs, Bool, Number, Numbers, OptionalAttr as Optional, OptionalNumber, String,
};
use terrace_api::prelude::*;

use super::*;

const I32: Encoding = Number(|| Type::I32);
const I64: Encoding = Number(|| Type::I64);
const U32: Encoding = Number(|| Type::unsigned_integer(32));
const U64: Encoding = Number(|| Type::unsigned_integer(64));

pub(crate) static ENCODINGS: BytecodeEncodings = BytecodeEncodings {
    attributes: &[
        (DIBasicTypeAttr::def(), &[U32, String, U64, U32]),
        (DICompileUnitAttr::def(), &[Required, U32, Required, Optional, Bool, I64, I64, Absent]),
        (
            DICompositeTypeAttr::def(),
            &[
                Optional, Bool, U32, Optional, Optional, U32, Optional, Optional, I32, U64, U64, Optional,
                Optional, Optional, Optional, Attrs,
            ],
        ),
        (
            DIDerivedTypeAttr::def(),
            &[
                U32,
                Optional,
                Optional,
                U64,
                U32,
                U64,
                OptionalNumber(|| Type::unsigned_integer(32)),
                Optional,
            ],
        ),
        (DIExpressionElemAttr::def(), &[U32, Numbers]),
        (DIExpressionAttr::def(), &[Attrs]),
        (DIFileAttr::def(), &[String, String]),
        (
            DIGlobalVariableAttr::def(),
            &[Optional, Optional, Optional, Required, U32, Required, Bool, Bool, U32],
        ),
        (DIGlobalVariableExpressionAttr::def(), &[Required, Optional]),
        (DIImportedEntityAttr::def(), &[U32, Required, Required, Optional, U32, Optional, Attrs]),
        (DILabelAttr::def(), &[Required, Optional, Optional, U32]),
        (DILexicalBlockAttr::def(), &[Required, Optional, U32, U32]),
        (DILexicalBlockFileAttr::def(), &[Required, Optional, U32]),
        (DILocalVariableAttr::def(), &[Required, Optional, Optional, U32, U32, U32, Optional, I32]),
        (DINamespaceAttr::def(), &[Optional, Optional, Bool]),
        (
            DISubprogramAttr::def(),
            &[
                Optional, Bool, Optional, Optional, Optional, Optional, Optional, Optional, U32, U32, I32,
                Optional, Attrs, Attrs,
            ],
        ),
        (DISubrangeAttr::def(), &[Optional; 4]),
        (DISubroutineTypeAttr::def(), &[U32, Attrs]),
        (
            LoopAnnotationAttr::def(),
            &[
                Optional, Optional, Optional, Optional, Optional, Optional, Optional, Optional, Optional,
                Optional, Optional, Optional, Optional, Optional, Attrs,
            ],
        ),
    ],
    properties: &[("overflowFlags", I32), ("noWrapFlags", I32)],
};

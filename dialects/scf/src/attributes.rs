use terrace_api::prelude::*;

/// Marks an attribute that names the processing units which share a dimension of a [`ForallOp`](crate::ForallOp).
pub trait DeviceMapping: Sync {}

attr_spec! {
    /// An attribute of an unknown dialect is given the benefit of the doubt.
    pub DeviceMappingAttr: AnyAttr = "a mapping to processing units",
        |attr| matches!(attr.kind(), AttrKind::Opaque { .. }) || attr.interface::<dyn DeviceMapping>().is_some();
}

//! What is known about which accesses touch the same memory.

use terrace_api::prelude::*;

fn is_distinct(attr: Attr) -> bool {
    matches!(attr.kind(), AttrKind::Distinct { .. })
}

attr_spec! {
    pub DistinctId: AnyAttr = "a distinct attribute", is_distinct;
    pub ScopeId: AnyAttr = "a distinct attribute or a string", |attr| is_distinct(attr) || attr.as_bytes().is_some();
    pub TBAANode: AnyAttr = "a TBAA root or type descriptor",
        |attr| TBAARootAttr::cast(attr).is_some() || TBAATypeDescriptorAttr::cast(attr).is_some();
}

attr_spec! {
    pub TBAAMembers<'a>(&'a [TBAAMemberAttr] => Items<TBAAMemberAttr>) = "an array of TBAA members",
        AttrForm::Custom { parse: parse_members, print: print_members },
        ArrayOf::<TBAAMemberAttr>::try_read, |members| ArrayOf::<TBAAMemberAttr>::make(members);
}

fn parse_members(p: &mut Parser<'_>) -> Result<Option<Attr>> {
    Ok(Some(Attr::array(&p.list("{", "}", |p| p.stripped_attr(TBAAMemberAttr::def()))?)))
}

fn print_members(p: &mut AttrPrinter<'_>, members: Attr) {
    p.text("{").constrained(members, List::<TBAAMemberAttr>::CONSTRAINT).text("}");
}

attributes! { dialect "llvm" as ALIAS_ATTRIBUTES;
    /// A family of alias scopes.
    AliasScopeDomainAttr = "alias_scope_domain" {
        parameters(id: AnyAttr, description: optional StrAttr) format("<" struct(params) ">")
        alias("alias_scope_domain")
    }
    /// A set of accesses, which other accesses can promise not to overlap.
    AliasScopeAttr = "alias_scope" {
        parameters(id: ScopeId, domain: AliasScopeDomainAttr, description: optional StrAttr)
        format("<" struct(params) ">") alias("alias_scope")
    }
    /// A set of accesses, which a loop can declare free of dependences between its iterations.
    AccessGroupAttr = "access_group" { parameters(id: DistinctId) format("<" struct(params) ">") alias("access_group") }
    /// The root of a tree of types for type-based alias analysis.
    TBAARootAttr = "tbaa_root" {
        parameters(id: optional StrAttr) format(("<" struct(params)^ ">")?) alias("tbaa_root")
    }
    /// A member of a type, at an offset.
    TBAAMemberAttr = "tbaa_member" { parameters(typeDesc: TBAANode, offset: I64Attr) }
    /// A type of the source language.
    TBAATypeDescriptorAttr = "tbaa_type_desc" {
        parameters(id: StrAttr, members: TBAAMembers) format("<" struct(params) ">") alias("tbaa_type_desc")
    }
    /// The type that is accessed, and where it lies within another.
    TBAATagAttr = "tbaa_tag" {
        parameters(
            base_type: TBAATypeDescriptorAttr, access_type: TBAATypeDescriptorAttr, offset: I64Attr,
            constant: BoolAttr = false
        )
        format("<" struct(params) ">") alias("tbaa_tag")
    }
    /// A tag that relaxes the memory model between ops whose tags disagree.
    MMRATagAttr = "mmra_tag" {
        parameters(prefix: StrAttr, suffix: StrAttr) format("<" prefix "" ":" "" suffix ">") alias("mmra_tag")
    }
}

/// Accepts an array of access groups.
pub type AccessGroups = ArrayOf<AccessGroupAttr>;
/// Accepts an array of alias scopes.
pub type AliasScopes = ArrayOf<AliasScopeAttr>;
/// Accepts an array of TBAA tags.
pub type TBAATags = ArrayOf<TBAATagAttr>;

//! Registers the source range of annotated code, by which a +0 function knows its caller.

use proc_macro2::TokenStream;
use proc_macro2::extra::DelimSpan;
use quote::{quote, quote_spanned};

use crate::context::Context;

/// A registration is several items, so bodies share one; but a search reads all that share it.
const BODIES_IN_A_REGISTRATION: usize = 32;

/// The items that tell +0 callees that the bodies in these braces claim their results.
///
/// An impl's own braces would not do: a call through a function pointer has the location of the
/// callee's signature, and must not claim.
pub(crate) fn register_bodies(cx: &Context, bodies: &[DelimSpan]) -> TokenStream {
    let private = cx.private();
    let register = |bodies: &[DelimSpan]| {
        let file = quote_spanned!(bodies[0].open()=> ::core::file!());
        let ranges = bodies.iter().map(range);
        quote! {
            #private::submit! { #private::AnnotatedBodies { file: #file, ranges: &[#(#ranges),*] } }
        }
    };
    bodies.chunks(BODIES_IN_A_REGISTRATION).map(register).collect()
}

/// `line!()` maps the spans of macro-made code as `Location` does, which `Span::line` would not.
fn range(braces: &DelimSpan) -> TokenStream {
    let close = braces.close();
    // Once another macro has rebuilt the block, each brace spans the whole of it.
    let close = if proc_macro::is_available() { close.unwrap().end().into() } else { close };
    let [start, end] = [braces.open(), close]
        .map(|span| quote_spanned!(span=> (::core::line!(), ::core::column!())));
    quote!((#start, #end))
}

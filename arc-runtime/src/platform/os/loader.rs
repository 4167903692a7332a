//! What the runtime asks of the dynamic loader.
//!
//! It reads the loader's own data only while that is certain to stay mapped (I13).

/// The shared library that this code is in, or `None` if it is known to be in the program itself.
#[cfg(all(unix, not(arc_loom)))]
pub(super) fn this_library() -> Option<libc::Dl_info> {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;

    let library_at = |address: *const c_void| {
        let mut found = MaybeUninit::<libc::Dl_info>::uninit();
        // SAFETY: the call only compares the address, and fills `found` if it succeeds (I13).
        unsafe { (libc::dladdr(address, found.as_mut_ptr()) != 0).then(|| found.assume_init()) }
    };
    let library = library_at(this_library as *const c_void)?;
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        // SAFETY: the call takes no pointer (I13).
        let program_headers = unsafe { libc::getauxval(libc::AT_PHDR) };
        let program = library_at(program_headers as *const c_void);
        if program.is_some_and(|program| program.dli_fbase == library.dli_fbase) {
            return None;
        }
    }
    Some(library)
}

/// Stops `dlclose` from unmapping this code, which the end of any thread may yet call.
#[cfg(all(unix, not(arc_loom)))]
pub(crate) fn keep_this_code_loaded() {
    // The program itself is never unloaded, and asking for it by name would search the disk.
    let Some(library) = this_library() else { return };
    // SAFETY: the name is the loader's own string, and nothing new is loaded. The handle is never
    // closed, which is what keeps the library (I13).
    unsafe { libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
}

/// Was no other copy of the runtime loaded before this one? Each copy carries the same ELF note,
/// and the loader lists libraries oldest first, so at most one gets a yes.
#[cfg(all(target_os = "linux", target_pointer_width = "64", not(miri)))]
pub(crate) fn is_first_copy() -> bool {
    use std::ffi::{c_int, c_void};
    use std::{ptr, slice};

    /// The sizes of the name and of the content, the type, and the name.
    #[repr(C)]
    #[derive(PartialEq)]
    struct Note([u32; 3], [u8; 12]);

    #[unsafe(link_section = ".note.arc-runtime")]
    static NOTE: Note = Note([12, 0, 1], *b"arc-runtime\0");
    const OURS: c_int = 1;
    const ANOTHER: c_int = 2;

    /// # Safety
    /// `library` is what `dl_iterate_phdr` passes.
    unsafe extern "C" fn search(
        library: *mut libc::dl_phdr_info,
        _: usize,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader describes a library that stays loaded during the call (I13).
        let (base, segments) = unsafe {
            let library = &*library;
            (library.dlpi_addr, slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()))
        };
        let mut places =
            segments.iter().filter(|segment| segment.p_type == libc::PT_NOTE).flat_map(|segment| {
                let start = base.wrapping_add(segment.p_vaddr) as *const Note;
                let ends = (size_of::<Note>()..).step_by(align_of::<Note>());
                let ends =
                    ends.take_while(|&end| end.try_into().is_ok_and(|end| segment.p_memsz >= end));
                ends.map(move |end| start.wrapping_byte_add(end).wrapping_sub(1))
            });
        // SAFETY: each place lies within a segment of notes, which is mapped and never written
        // (I13).
        match places.find(|place| unsafe { place.read_unaligned() } == NOTE) {
            None => 0,
            Some(note) if ptr::eq(note, &raw const NOTE) => OURS,
            Some(_) => ANOTHER,
        }
    }

    // SAFETY: the callback has the signature that the call asks for, and ignores the data (I13).
    unsafe { libc::dl_iterate_phdr(Some(search), ptr::null_mut()) != ANOTHER }
}

/// Without a barrier no copy is biased, so none needs to know of the others.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64", not(miri))))]
pub(crate) fn is_first_copy() -> bool {
    true
}

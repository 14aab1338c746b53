//! What each edit leaves on the heap, by an allocator that counts.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::large;
use crate::scorecard::Scorecard;
use crawlspace::Sheet;

static LIVE: AtomicUsize = AtomicUsize::new(0);

pub struct Counting;

// SAFETY: every call is passed unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn run(scorecard: &mut Scorecard) {
    const EDITS: usize = 5_000;
    let mut sheet = Sheet::from_text(&large(false)).unwrap();
    sheet.apply("goto 12,5").unwrap();
    let before = LIVE.load(Ordering::Relaxed);
    for line in ["paint floor", "paint rock"].iter().cycle().take(EDITS) {
        sheet.apply(line).unwrap();
    }
    let each = (LIVE.load(Ordering::Relaxed) as f64 - before as f64) / EDITS as f64;
    let line =
        format!("live heap for each of {EDITS} one-square edits: {each:.0} bytes, under 1024");
    scorecard.target(line, each < 1024.0);
}

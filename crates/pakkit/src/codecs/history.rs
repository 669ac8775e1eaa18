//! The last bytes of an LZ77 decoder's output, which its copies refer to.

pub(crate) struct History<const LEN: usize> {
    ring: Box<[u8; LEN]>,
    written: u64,
}

impl<const LEN: usize> History<LEN> {
    /// `byte` is what a copy finds before the start of the output.
    pub fn filled_with(byte: u8) -> Self {
        Self { ring: Box::new([byte; LEN]), written: 0 }
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    fn cursor(&self) -> usize {
        (self.written % LEN as u64) as usize
    }

    pub fn put(&mut self, byte: u8, out: &mut Vec<u8>) {
        let cursor = self.cursor();
        self.ring[cursor] = byte;
        self.written += 1;
        out.push(byte);
    }

    /// Repeats `len` bytes from up to `LEN` bytes back. A copy may overlap its own output.
    pub fn copy(&mut self, distance: usize, len: usize, out: &mut Vec<u8>) {
        for _ in 0..len {
            self.put(self.ring[(self.cursor() + LEN - distance) % LEN], out);
        }
    }
}

#[test]
fn a_copy_reaches_the_fill_overlaps_itself_and_goes_round() {
    let (mut history, mut out) = (History::<4>::filled_with(b'.'), Vec::new());
    history.put(b'a', &mut out);
    history.copy(2, 3, &mut out);
    history.put(b'b', &mut out);
    history.copy(4, 4, &mut out);
    assert_eq!((&out[..], history.written()), (&b"a.a.b.a.b"[..], 9));
}

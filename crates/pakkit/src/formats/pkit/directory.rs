//! Laying out the slots and the records.

use pkit::layout::{self, Contents, Key, LINK_UNIT, Record, SLOT_LEN};

use crate::archive::source::BUFFER;
use crate::base::{Error, Name, Result};

/// All that the names alone decide, which includes the length.
pub(super) struct Directory<'a> {
    /// Of the entries, and then of the removals.
    names: &'a [&'a Name],
    pub slot_count: u32,
    pub len: u64,
    /// The link to each entry's record.
    links: Vec<u32>,
}

impl<'a> Directory<'a> {
    pub fn new(names: &'a [&'a Name]) -> Result<Self> {
        let narrow = |number: u64| {
            u32::try_from(number).map_err(|_| {
                Error::refused("the directory would outgrow the format's limit of 16 GiB")
                    .advise("split the entries over several packs")
            })
        };
        // With two slots for each entry, four lookups in five read a single record.
        let slot_count = narrow(2 * names.len() as u64)?.max(1);
        let mut len = u64::from(slot_count) * SLOT_LEN;
        let mut links = Vec::with_capacity(names.len());
        for name in names {
            links.push(narrow(len / LINK_UNIT)?);
            len += Record::len_for(name.len()) as u64;
        }
        Ok(Self { names, slot_count, len, links })
    }

    /// Hands the directory's bytes to `put` in pieces, given the contents of the entry at each position.
    pub fn write(
        &self,
        contents: impl Fn(usize) -> Contents,
        mut put: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let name = |at: u32| self.names[at as usize].as_bytes();
        let mut filed: Vec<(u32, u32)> = (0..self.names.len() as u32)
            .map(|at| (Key::of(name(at)).slot(self.slot_count), at))
            .collect();
        filed.sort_unstable_by(|&(a_slot, a), &(b_slot, b)| {
            let by_key = || Key::of(name(a)).compare(Key::of(name(b)));
            a_slot.cmp(&b_slot).then_with(by_key).then_with(|| name(a).cmp(name(b)))
        });

        let mut put_if_full = |bytes: &mut Vec<u8>, full: usize| match bytes.len() >= full {
            true => put(bytes).map(|()| bytes.clear()),
            false => Ok(()),
        };
        let (mut bytes, mut children) = (Vec::new(), vec![[0; 2]; self.names.len()]);
        let mut trees = filed.chunk_by(|a, b| a.0 == b.0).peekable();
        for number in 0..self.slot_count {
            let members = trees.next_if(|members| members[0].0 == number).unwrap_or_default();
            bytes.extend(layout::slot(number, self.plant(members, &mut children)));
            put_if_full(&mut bytes, BUFFER)?;
        }
        for (at, (name, children)) in self.names.iter().zip(children).enumerate() {
            let (record, start) =
                (Record { contents: contents(at), children, name: name.as_bytes() }, bytes.len());
            bytes.resize(start + Record::len_for(name.len()), 0);
            record.write(&mut bytes[start..]);
            put_if_full(&mut bytes, BUFFER)?;
        }
        put_if_full(&mut bytes, 0)
    }

    /// Links the sorted members of a slot into a balanced tree, so that even names made to collide
    /// are found in a few steps. Returns the link to its root.
    fn plant(&self, members: &[(u32, u32)], children: &mut [[u32; 2]]) -> u32 {
        let (before, rest) = members.split_at(members.len() / 2);
        let [(_, root), after @ ..] = rest else { return 0 };
        children[*root as usize] = [self.plant(before, children), self.plant(after, children)];
        self.links[*root as usize]
    }
}

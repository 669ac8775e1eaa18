//! Python's pickle, protocols 2 to 5, read as data. Nothing in it is ever run.
//!
//! Values lie side by side and refer to each other by position, so neither sharing nor nesting
//! costs more than the opcodes that ask for it.

use foldhash::HashMap;

use crate::base::{Error, Fields, PutFields, Result};

const MARK: u8 = b'(';
const STOP: u8 = b'.';
const NONE: u8 = b'N';
const REDUCE: u8 = b'R';
const GLOBAL: u8 = b'c';
const BININT: u8 = b'J';
const BININT1: u8 = b'K';
const BININT2: u8 = b'M';
const BINSTRING: u8 = b'T';
const SHORT_BINSTRING: u8 = b'U';
const BINBYTES: u8 = b'B';
const SHORT_BINBYTES: u8 = b'C';
const BINUNICODE: u8 = b'X';
const EMPTY_LIST: u8 = b']';
const APPEND: u8 = b'a';
const APPENDS: u8 = b'e';
const EMPTY_DICT: u8 = b'}';
const SETITEM: u8 = b's';
const SETITEMS: u8 = b'u';
const EMPTY_TUPLE: u8 = b')';
const TUPLE: u8 = b't';
const BINGET: u8 = b'h';
const LONG_BINGET: u8 = b'j';
const BINPUT: u8 = b'q';
const LONG_BINPUT: u8 = b'r';
const PROTO: u8 = 0x80;
const TUPLE1: u8 = 0x85;
const TUPLE2: u8 = 0x86;
const TUPLE3: u8 = 0x87;
const LONG1: u8 = 0x8A;
const SHORT_BINUNICODE: u8 = 0x8C;
const STACK_GLOBAL: u8 = 0x93;
const MEMOIZE: u8 = 0x94;
const FRAME: u8 = 0x95;

/// About twelve go to an entry. This keeps the values within some 800 MB.
const MOST_OPCODES: usize = 12_000_000;

pub(super) enum Value<'a> {
    Nothing,
    Integer(u64),
    Bytes(&'a [u8]),
    /// In UTF-8.
    Text(&'a [u8]),
    /// A list or a tuple.
    Sequence(Vec<usize>),
    /// Keys and values in turn.
    Dictionary(Vec<usize>),
    /// The name of a function, without its module.
    Function(&'a [u8]),
}

#[derive(Default)]
pub(super) struct Pickle<'a> {
    values: Vec<Value<'a>>,
    pub root: usize,
    stack: Vec<usize>,
    marks: Vec<usize>,
    memo: HashMap<u32, usize>,
}

fn malformed() -> Error {
    Error::damaged("the index is a malformed pickle")
        .advise("the file is damaged, so copy or download it again")
}

fn not_data(what: String) -> Error {
    Error::unsupported(format!("the index holds {what}, which is not plain data"))
        .advise("pakkit never runs a pickle, and neither should you unless you trust the file")
}

impl<'a> Pickle<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let (mut pickle, mut fields) = (Self::default(), Fields::new(bytes, 0));
        for _ in 0..MOST_OPCODES {
            match fields.u8().map_err(|_| malformed())? {
                STOP => return Ok(Self { root: pickle.top()?, ..pickle }),
                opcode => pickle.step(opcode, &mut fields)?,
            }
        }
        Err(Error::new(crate::base::ErrorKind::Limit, "the index has too many values")
            .advise("unpack the archive with unrpa"))
    }

    pub fn value(&self, id: usize) -> &Value<'a> {
        &self.values[id]
    }

    pub fn items(&self, id: usize) -> Option<&[usize]> {
        if let Value::Sequence(items) = self.value(id) { Some(items) } else { None }
    }

    /// Bytes, or text whose characters stand for them.
    pub fn bytes(&self, id: usize) -> Option<Vec<u8>> {
        match self.value(id) {
            Value::Nothing => Some(Vec::new()),
            Value::Bytes(bytes) => Some(bytes.to_vec()),
            Value::Text(text) => {
                str::from_utf8(text).ok()?.chars().map(|c| c.try_into().ok()).collect()
            }
            _ => None,
        }
    }

    fn step(&mut self, opcode: u8, fields: &mut Fields<'a>) -> Result<()> {
        let mut argument = || match opcode {
            BININT1 | SHORT_BINSTRING | SHORT_BINBYTES | SHORT_BINUNICODE | LONG1 | BINGET
            | BINPUT => fields.u8().map(u32::from),
            BININT2 => fields.u16().map(u32::from),
            BININT | BINSTRING | BINBYTES | BINUNICODE | LONG_BINGET | LONG_BINPUT => fields.u32(),
            _ => Ok(0),
        };
        let argument = argument()?;
        let value = match opcode {
            NONE => Value::Nothing,
            BININT | BININT1 | BININT2 => Value::Integer(argument.into()),
            LONG1 => Value::Integer(integer(fields.bytes(argument as usize)?)?),
            BINSTRING | SHORT_BINSTRING | BINBYTES | SHORT_BINBYTES => {
                Value::Bytes(fields.bytes(argument as usize)?)
            }
            BINUNICODE | SHORT_BINUNICODE => Value::Text(fields.bytes(argument as usize)?),
            EMPTY_LIST | EMPTY_TUPLE => Value::Sequence(Vec::new()),
            EMPTY_DICT => Value::Dictionary(Vec::new()),
            TUPLE1..=TUPLE3 => Value::Sequence(self.pop(usize::from(opcode - TUPLE1) + 1)?),
            TUPLE => Value::Sequence(self.pop_to_mark()?),
            GLOBAL => Value::Function(line(fields).and_then(|_module| line(fields))?),
            STACK_GLOBAL => match self.pop(2).map(|names| self.value(names[1]))? {
                Value::Text(name) => Value::Function(name),
                _ => return Err(malformed()),
            },
            REDUCE => self.reduce()?,
            _ => return self.rearrange(opcode, argument, fields),
        };
        self.stack.push(self.values.len());
        self.values.push(value);
        Ok(())
    }

    /// The opcodes that make no new value.
    fn rearrange(&mut self, opcode: u8, argument: u32, fields: &mut Fields) -> Result<()> {
        match opcode {
            PROTO => fields.skip(1)?,
            FRAME => fields.skip(8)?,
            MARK => self.marks.push(self.stack.len()),
            BINPUT | LONG_BINPUT => _ = self.memo.insert(argument, self.top()?),
            MEMOIZE => _ = self.memo.insert(self.memo.len() as u32, self.top()?),
            BINGET | LONG_BINGET => {
                self.stack.push(*self.memo.get(&argument).ok_or_else(malformed)?);
            }
            APPEND | APPENDS | SETITEM | SETITEMS => {
                let new = match opcode {
                    APPEND => self.pop(1)?,
                    SETITEM => self.pop(2)?,
                    _ => self.pop_to_mark()?,
                };
                let top = self.top()?;
                match (&mut self.values[top], opcode) {
                    (Value::Sequence(items), APPEND | APPENDS) => items.extend(new),
                    (Value::Dictionary(items), SETITEM | SETITEMS) if new.len() % 2 == 0 => {
                        items.extend(new);
                    }
                    _ => return Err(malformed()),
                }
            }
            _ => return Err(not_data(format!("the pickle opcode {opcode:#04x}"))),
        }
        Ok(())
    }

    /// Protocol 2 has no opcode for Python 3's bytes, and spells them as a call.
    fn reduce(&mut self) -> Result<Value<'a>> {
        let call = self.pop(2)?;
        let Value::Function(name) = self.value(call[0]) else { return Err(malformed()) };
        let first = self.items(call[1]).ok_or_else(malformed)?.first();
        match (*name, first.map(|id| self.value(*id))) {
            (b"bytes", None) => Ok(Value::Bytes(&[])),
            (b"encode", Some(Value::Text(text))) => Ok(Value::Text(text)),
            (b"OrderedDict", None) => Ok(Value::Dictionary(Vec::new())),
            _ => Err(not_data(format!("a call of {}", crate::base::Name::from(*name)))),
        }
    }

    fn top(&self) -> Result<usize> {
        self.stack.last().copied().ok_or_else(malformed)
    }

    fn pop(&mut self, count: usize) -> Result<Vec<usize>> {
        let rest = self.stack.len().checked_sub(count).ok_or_else(malformed)?;
        Ok(self.stack.drain(rest..).collect())
    }

    fn pop_to_mark(&mut self) -> Result<Vec<usize>> {
        let count = self.marks.pop().and_then(|mark| self.stack.len().checked_sub(mark));
        self.pop(count.ok_or_else(malformed)?)
    }
}

fn integer(bytes: &[u8]) -> Result<u64> {
    let shift_in = |sum: u64, byte: &u8| Some(sum.checked_mul(256)? + u64::from(*byte));
    bytes.iter().rev().try_fold(0, shift_in).ok_or_else(malformed)
}

fn line<'a>(fields: &mut Fields<'a>) -> Result<&'a [u8]> {
    let len = fields.rest().iter().position(|byte| *byte == b'\n').ok_or_else(malformed)?;
    fields.bytes(len + 1).map(|line| &line[..len])
}

/// More than `index` takes for an entry beside its name, and so much that an index of the greatest
/// length has no more opcodes than are read.
pub(super) const RECORD_LEN: u64 = 36;

/// A dictionary from each name to a list of one pair, as every version of Ren'Py reads it.
pub(super) fn index<'a>(records: impl Iterator<Item = (&'a [u8], [u64; 2])>) -> Result<Vec<u8>> {
    let mut out = vec![PROTO, 2, EMPTY_DICT, MARK];
    for (name, numbers) in records {
        out.push(BINUNICODE);
        out.put_u32(name.len())?;
        out.extend(name);
        out.push(EMPTY_LIST);
        for number in numbers {
            match i32::try_from(number) {
                Ok(small) => out.extend([BININT].into_iter().chain(small.to_le_bytes())),
                Err(_) => out.extend([LONG1, 8].into_iter().chain(number.to_le_bytes())),
            }
        }
        out.extend([TUPLE2, APPEND]);
    }
    out.extend([SETITEMS, STOP]);
    Ok(out)
}

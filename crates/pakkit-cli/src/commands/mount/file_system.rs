//! The answers to the kernel's questions. Nothing ever changes, so it may keep them all.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fuser::{
    Errno, FileAttr, FileHandle, FileType, Filesystem, FopenFlags, Generation, INodeNo, InitFlags,
    KernelConfig, LockOwner, OpenFlags, ReplyAttr, ReplyData, ReplyDirectory, ReplyDirectoryPlus,
    ReplyEntry, ReplyOpen, Request,
};
use pakkit::{Archive, Value};

use super::contents::Contents;
use super::tree::{Content, Tree};
use crate::output;

const FOR_GOOD: Duration = Duration::from_secs(365 * 24 * 60 * 60);

pub struct FileSystem {
    tree: Tree,
    contents: Contents,
    /// The time of whatever has none of its own.
    mounted_at: SystemTime,
    /// Whether the kernel can do without asking at each `open`.
    skips_opens: bool,
    /// The entries whose damage has been printed.
    reported: Mutex<HashSet<usize>>,
}

impl FileSystem {
    pub fn new(archive: Archive, tree: Tree) -> Self {
        Self {
            tree,
            contents: Contents::new(archive),
            mounted_at: SystemTime::now(),
            skips_opens: false,
            reported: Mutex::default(),
        }
    }

    /// Only the user who mounted gets to ask, so the files are shown as the asker's.
    fn attributes(&self, node: usize, request: &Request) -> FileAttr {
        let (kind, perm, entry) = match self.tree.node(node).content {
            Content::Folder(_) => (FileType::Directory, 0o555, None),
            Content::File(index) => {
                (FileType::RegularFile, 0o444, Some(&self.contents.archive.entries()[index]))
            }
        };
        let size = entry.map_or(0, |entry| entry.size());
        let time = match entry.and_then(|entry| entry.attributes().get("mtime")) {
            Some(&Value::Integer(seconds @ 0..)) => {
                UNIX_EPOCH.checked_add(Duration::from_secs(seconds.unsigned_abs()))
            }
            _ => None,
        };
        let time = time.unwrap_or(self.mounted_at);
        FileAttr {
            ino: inode_of(node),
            size,
            blocks: size.div_ceil(512),
            atime: time,
            mtime: time,
            ctime: time,
            crtime: time,
            kind,
            perm,
            // For a folder, 1 tells `find` that the number of subfolders is not known.
            nlink: 1,
            uid: request.uid().unwrap_or_default(),
            gid: request.gid().unwrap_or_default(),
            rdev: 0,
            flags: 0,
            blksize: 128 << 10,
        }
    }

    /// Calls `add` with the node, the name and the next offset of each item until it is full.
    fn list(&self, folder: usize, offset: u64, mut add: impl FnMut(usize, &str, u64) -> bool) {
        let children = self.tree.children(folder);
        for at in offset..children.len() as u64 + 2 {
            let (node, name) = match at as usize {
                0 => (folder, "."),
                1 => (self.tree.node(folder).parent, ".."),
                at => (children[at - 2], &*self.tree.node(children[at - 2]).name),
            };
            if add(node, name, at + 1) {
                break;
            }
        }
    }
}

fn inode_of(node: usize) -> INodeNo {
    INodeNo(node as u64 + 1)
}

fn node_of(inode: INodeNo) -> usize {
    inode.0 as usize - 1
}

impl Filesystem for FileSystem {
    fn init(&mut self, _: &Request, config: &mut KernelConfig) -> io::Result<()> {
        let offered = config.capabilities();
        self.skips_opens = offered.contains(InitFlags::FUSE_NO_OPEN_SUPPORT);
        let wanted = InitFlags::FUSE_DO_READDIRPLUS | InitFlags::FUSE_PARALLEL_DIROPS;
        let _ = config.add_capabilities(wanted & offered);
        Ok(())
    }

    fn lookup(&self, request: &Request, folder: INodeNo, name: &OsStr, reply: ReplyEntry) {
        match name.to_str().and_then(|name| self.tree.child(node_of(folder), name)) {
            Some(node) => reply.entry(&FOR_GOOD, &self.attributes(node, request), Generation(0)),
            None => reply.error(Errno::ENOENT),
        }
    }

    fn getattr(&self, request: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        reply.attr(&FOR_GOOD, &self.attributes(node_of(inode), request));
    }

    fn open(&self, _: &Request, _: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        if self.skips_opens {
            // This answer stops all further opens and closes, which are half of the round trips.
            reply.error(Errno::ENOSYS);
        } else {
            reply.opened(FileHandle(0), FopenFlags::FOPEN_KEEP_CACHE);
        }
    }

    fn read(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        len: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        let Content::File(index) = self.tree.node(node_of(inode)).content else {
            return reply.error(Errno::EISDIR);
        };
        match self.contents.read(index, offset, len.into()) {
            Ok(bytes) => reply.data(&bytes),
            Err(error) => {
                if self.reported.lock().unwrap_or_else(PoisonError::into_inner).insert(index) {
                    output::error(error);
                }
                reply.error(Errno::EIO);
            }
        }
    }

    fn readdir(
        &self,
        request: &Request,
        folder: INodeNo,
        _: FileHandle,
        offset: u64,
        mut reply: ReplyDirectory,
    ) {
        self.list(node_of(folder), offset, |node, name, next| {
            reply.add(inode_of(node), next, self.attributes(node, request).kind, name)
        });
        reply.ok();
    }

    fn readdirplus(
        &self,
        request: &Request,
        folder: INodeNo,
        _: FileHandle,
        offset: u64,
        mut reply: ReplyDirectoryPlus,
    ) {
        self.list(node_of(folder), offset, |node, name, next| {
            let attributes = self.attributes(node, request);
            reply.add(inode_of(node), next, name, &FOR_GOOD, &attributes, Generation(0))
        });
        reply.ok();
    }
}

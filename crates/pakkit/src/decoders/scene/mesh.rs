//! Geometry as the games have it: Z is up, and a triangle's front is clockwise.

use std::ops::Range;

use foldhash::HashMap;

use super::material::Material;
use super::space::{Point, Transform, add, cross, dot, subtract};
use crate::base::{Name, Result};
use crate::decoders::limits::allow;

/// Vertices, triangles and keys in all, with each pose counted. The largest maps have a tenth.
const MOST_ITEMS: usize = 1 << 23;
/// glTF gives every key a weight for every pose, so their number counts squared.
pub(crate) const MOST_POSES: usize = 2048;

/// What is drawn, and how it moves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Geometry {
    pub parts: Vec<Part>,
    pub materials: Vec<Material>,
    /// The names of the sets of materials that a model can wear.
    pub skins: Vec<Name>,
    /// Each after its parent.
    pub bones: Vec<Bone>,
    pub clips: Vec<Clip>,
    /// Where a player's eyes are at the start, and the way they look in degrees.
    pub start: Option<(Point, f32)>,
}

/// Surfaces that are shown or hidden together.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: Name,
    /// It can take another part's place, and is not shown at first.
    pub is_alternative: bool,
    pub surfaces: Vec<Surface>,
}

/// Triangles that share a material.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    /// The material in each skin, by position. There is at least one.
    pub materials: Vec<usize>,
    pub positions: Vec<Point>,
    pub uvs: Vec<[f32; 2]>,
    pub triangles: Vec<[u32; 3]>,
    /// If the vertices themselves are animated, their positions in each pose.
    pub poses: Vec<Vec<Point>>,
    /// If there is a skeleton, the bone that moves each vertex.
    pub bones: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bone {
    pub name: Name,
    pub parent: Option<usize>,
    /// Within its parent.
    pub rest: Transform,
}

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub name: Name,
    /// Frames a second.
    pub rate: f32,
    pub motion: Motion,
}

#[derive(Clone, Debug)]
pub(crate) enum Motion {
    Poses(Range<usize>),
    /// For each bone, where it is in each frame.
    Bones(Vec<Vec<Transform>>),
}

impl Geometry {
    pub fn of(name: &str, surfaces: Vec<Surface>) -> Self {
        Self { parts: vec![Part::new(name, surfaces)], ..Self::default() }
    }

    /// Skins that have no names of their own.
    pub fn numbered_skins(count: usize) -> Vec<Name> {
        (0..count).map(|number| format!("skin{number}").into()).collect()
    }
}

impl Part {
    pub fn new(name: impl Into<Name>, surfaces: Vec<Surface>) -> Self {
        Self { name: name.into(), is_alternative: false, surfaces }
    }
}

impl Surface {
    pub fn new(material: usize) -> Self {
        Self { materials: vec![material], ..Self::default() }
    }

    /// The position that the next vertex will have.
    pub fn next_vertex(&self) -> u32 {
        self.positions.len() as u32
    }

    pub fn push(&mut self, position: Point, uv: [f32; 2]) {
        self.positions.push(position);
        self.uvs.push(uv);
    }

    /// Adds a fan over the vertices from `first` on.
    pub fn close_fan(&mut self, first: u32) {
        let corners = first + 2..self.next_vertex();
        self.triangles.extend(corners.map(|last| [first, last - 1, last]));
    }

    /// Adds a strip over the vertices from `first` on.
    pub fn close_strip(&mut self, first: u32) {
        let corners = first + 2..self.next_vertex();
        self.triangles.extend(corners.map(|last| match (last - first) % 2 {
            0 => [last - 2, last - 1, last],
            _ => [last - 1, last - 2, last],
        }));
    }

    /// Smooth normals of one pose. Vertices that were split at a seam get the same.
    pub(super) fn normals(&self, pose: &[Point]) -> Vec<Point> {
        let mut sums: HashMap<[u32; 3], Point> = HashMap::default();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| pose[vertex as usize]);
            let normal = cross(subtract(c, a), subtract(b, a));
            for corner in [a, b, c] {
                let sum = sums.entry(corner.map(f32::to_bits)).or_default();
                *sum = add(*sum, normal);
            }
        }
        let unit = |position: &Point| {
            let sum = sums.get(&position.map(f32::to_bits)).copied().unwrap_or_default();
            match dot(sum, sum).sqrt() {
                length @ 1e-12..1e12 => sum.map(|value| value / length),
                _ => [0.0, 0.0, 1.0],
            }
        };
        pose.iter().map(unit).collect()
    }
}

impl Clip {
    /// Runs of poses whose names differ only in a closing number, such as `run1` to `run6`.
    pub fn by_pose_names(names: &[&[u8]]) -> Vec<Self> {
        fn stem(name: &[u8]) -> &[u8] {
            let is_numbering = |byte: &u8| byte.is_ascii_digit() || b"._- ".contains(byte);
            &name[..name.iter().rposition(|byte| !is_numbering(byte)).map_or(0, |at| at + 1)]
        }
        if names.len() < 2 {
            return Vec::new();
        }
        let mut end = 0;
        let clips = names.chunk_by(|a, b| stem(a) == stem(b)).map(|run| {
            end += run.len();
            let name = Some(stem(run[0])).filter(|stem| !stem.is_empty()).unwrap_or(b"frames");
            Self { name: name.into(), rate: 10.0, motion: Motion::Poses(end - run.len()..end) }
        });
        clips.collect()
    }
}

/// Records may be used many times over, so a small file could ask for much.
#[derive(Default)]
pub(crate) struct Quota(usize);

impl Quota {
    pub fn spend(&mut self, items: usize) -> Result<()> {
        self.0 = self.0.saturating_add(items);
        allow(self.0, MOST_ITEMS, "vertices, triangles and keys")
    }
}

//! The little geometry that skeletons and normals take.

use std::array::from_fn;

pub(crate) type Point = [f32; 3];
/// A quaternion: x, y, z, w.
pub(crate) type Rotation = [f32; 4];

pub(crate) fn add(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] + b[axis])
}

pub(crate) fn subtract(a: Point, b: Point) -> Point {
    from_fn(|axis| a[axis] - b[axis])
}

pub(crate) fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// A rotation, and then a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub translation: Point,
    pub rotation: Rotation,
}

impl Transform {
    /// From a position and the turns about x, y and z, in radians and in that order.
    pub fn from_euler([x, y, z, roll, pitch, yaw]: [f32; 6]) -> Self {
        let about = |axis: usize, angle: f32| {
            let (sine, cosine) = (angle / 2.0).sin_cos();
            from_fn(|at| if at == axis { sine } else { f32::from(at == 3) * cosine })
        };
        let rotation = multiply(about(2, yaw), multiply(about(1, pitch), about(0, roll)));
        Self { translation: [x, y, z], rotation }
    }

    pub fn is_finite(self) -> bool {
        self.translation.iter().chain(&self.rotation).all(|value| value.is_finite())
    }

    pub fn apply(self, point: Point) -> Point {
        add(rotate(self.rotation, point), self.translation)
    }

    /// `inner` first, then this.
    pub fn around(self, inner: Self) -> Self {
        let rotation = multiply(self.rotation, inner.rotation);
        Self { translation: self.apply(inner.translation), rotation }
    }

    /// The matrix that undoes this, by columns.
    pub(super) fn inverse_matrix(self) -> [f32; 16] {
        let [x, y, z, w] = self.rotation;
        let back = |point| rotate([-x, -y, -z, w], point);
        let origin = self.translation.map(|value| -value);
        let columns = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], origin].map(back);
        from_fn(|at| columns[at / 4].get(at % 4).copied().unwrap_or(f32::from(at == 15)))
    }
}

fn rotate([x, y, z, w]: Rotation, point: Point) -> Point {
    let twist = cross([x, y, z], point).map(|value| 2.0 * value);
    add(add(point, twist.map(|value| w * value)), cross([x, y, z], twist))
}

fn multiply([ax, ay, az, aw]: Rotation, [bx, by, bz, bw]: Rotation) -> Rotation {
    let (a, b) = ([ax, ay, az], [bx, by, bz]);
    let [x, y, z] = add(cross(a, b), from_fn(|axis| aw * b[axis] + bw * a[axis]));
    [x, y, z, aw * bw - dot(a, b)]
}

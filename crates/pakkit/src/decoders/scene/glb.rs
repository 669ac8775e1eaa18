//! Binary glTF 2.0: a header, a JSON document, and one buffer that the document points into.
//!
//! glTF has Y up and counter-clockwise fronts. Lengths stay in the game's units.

use serde_json::{Value, json};

use super::buffer::Buffer;
use super::material::{Blend, Material, Texture};
use super::mesh::{Clip, Geometry, Motion, Part, Surface};
use super::space::{Point, Rotation, Transform, subtract};
use crate::base::Result;

const VARIANTS: &str = "KHR_materials_variants";

fn y_up([x, y, z]: Point) -> Point {
    [x, z, -y]
}

fn turn_y_up([x, y, z, w]: Rotation) -> Rotation {
    [x, z, -y, w]
}

fn transform_y_up(Transform { translation, rotation }: Transform) -> Transform {
    Transform { translation: y_up(translation), rotation: turn_y_up(rotation) }
}

#[derive(Default)]
struct Document {
    is_smooth: bool,
    buffer: Buffer,
    nodes: Vec<Value>,
    /// The nodes that are shown.
    roots: Vec<usize>,
    meshes: Vec<Value>,
    images: Vec<Value>,
    /// The nodes whose vertices are animated, and how many poses they have.
    posed: (Vec<usize>, usize),
}

/// Without normals a face is flat, which is right for walls.
pub(super) fn write(geometry: &Geometry, is_smooth: bool) -> Result<Vec<u8>> {
    let mut document = Document { is_smooth, ..Document::default() };
    // The bones come first, so that a bone's position is its node's.
    let skins: Vec<Value> = document.skeleton(geometry)?.into_iter().collect();
    for part in &geometry.parts {
        document.part(part, geometry)?;
    }
    let cameras: Vec<Value> = geometry.start.iter().map(|start| document.camera(*start)).collect();
    let animations = geometry.clips.iter().filter_map(|clip| document.clip(clip).transpose());
    let animations = animations.collect::<Result<Vec<Value>>>()?;
    let materials = geometry.materials.iter().map(|material| document.material(material));
    let materials = materials.collect::<Result<Vec<Value>>>()?;
    let Document { buffer, nodes, roots, meshes, images, .. } = document;
    let textures: Vec<Value> = (0..images.len()).map(|image| json!({ "source": image })).collect();
    let mut root = json!({
        "asset": { "version": "2.0", "generator": "pakkit" },
        "scene": 0,
        "scenes": [if roots.is_empty() { json!({}) } else { json!({ "nodes": roots }) }],
        "nodes": nodes, "meshes": meshes, "skins": skins, "cameras": cameras,
        "animations": animations, "materials": materials, "textures": textures, "images": images,
    });
    if geometry.skins.len() > 1 {
        let skins: Vec<Value> = geometry.skins.iter().map(|name| json!({ "name": name })).collect();
        root["extensionsUsed"] = json!([VARIANTS]);
        root["extensions"] = json!({ VARIANTS: { "variants": skins } });
    }
    buffer.into_file(root)
}

impl Document {
    fn add_node(&mut self, node: Value, is_shown: bool) -> usize {
        self.roots.extend(is_shown.then_some(self.nodes.len()));
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn skeleton(&mut self, Geometry { bones, .. }: &Geometry) -> Result<Option<Value>> {
        if bones.is_empty() {
            return Ok(None);
        }
        let children_of = |parent| -> Vec<usize> {
            (0..bones.len()).filter(|&bone| bones[bone].parent == parent).collect()
        };
        let mut in_world: Vec<Transform> = Vec::new();
        for (number, bone) in bones.iter().enumerate() {
            let rest = transform_y_up(bone.rest);
            in_world.push(bone.parent.map_or(rest, |parent| in_world[parent].around(rest)));
            let Transform { translation, rotation } = rest;
            let mut node =
                json!({ "name": bone.name, "translation": translation, "rotation": rotation });
            if let children @ [_, ..] = &children_of(Some(number))[..] {
                node["children"] = json!(children);
            }
            self.add_node(node, false);
        }
        // glTF wants all of a skin's joints under one node.
        self.add_node(json!({ "name": "skeleton", "children": children_of(None) }), true);
        let matrices = self.buffer.keys(in_world.iter().map(|bone| bone.inverse_matrix()))?;
        let joints: Vec<usize> = (0..bones.len()).collect();
        Ok(Some(json!({ "joints": joints, "inverseBindMatrices": matrices })))
    }

    fn part(&mut self, part: &Part, geometry: &Geometry) -> Result<()> {
        let surfaces = || part.surfaces.iter().filter(|surface| !surface.triangles.is_empty());
        let Some(first) = surfaces().next() else { return Ok(()) };
        let primitives = surfaces().map(|surface| self.primitive(surface, geometry.skins.len()));
        let primitives = primitives.collect::<Result<Vec<Value>>>()?;
        let mut node = json!({ "name": part.name, "mesh": self.meshes.len() });
        self.meshes.push(json!({ "name": part.name, "primitives": primitives }));
        if !geometry.bones.is_empty() {
            node["skin"] = json!(0);
        }
        let node = self.add_node(node, !part.is_alternative);
        if !first.poses.is_empty() {
            self.posed.0.push(node);
            self.posed.1 = first.poses.len();
        }
        Ok(())
    }

    fn primitive(&mut self, surface: &Surface, skin_count: usize) -> Result<Value> {
        let (buffer, Surface { positions, materials, .. }) = (&mut self.buffer, surface);
        // Compilers leave rubbish in the uv of faces that are never seen.
        let uvs = surface.uvs.iter().map(|uv| uv.map(|it| if it.abs() < 1e9 { it } else { 0.0 }));
        let mut attributes = json!({
            "POSITION": buffer.vertices(positions.iter().copied().map(y_up))?,
            "TEXCOORD_0": buffer.vertices(uvs)?,
        });
        let normals = if self.is_smooth { surface.normals(positions) } else { Vec::new() };
        if !normals.is_empty() {
            attributes["NORMAL"] = json!(buffer.vertices(normals.iter().copied().map(y_up))?);
        }
        if !surface.bones.is_empty() {
            let bones = surface.bones.iter();
            attributes["JOINTS_0"] = json!(buffer.joints(&surface.bones));
            attributes["WEIGHTS_0"] = json!(buffer.vertices(bones.map(|_| [1.0, 0.0, 0.0, 0.0]))?);
        }
        let indices = buffer.indices(surface.triangles.iter().map(|&[a, b, c]| [a, c, b]));
        let mut primitive =
            json!({ "attributes": attributes, "indices": indices, "material": materials[0] });
        let mut change = |from: &[Point], to: &[Point]| {
            buffer.vertices(from.iter().zip(to).map(|(from, to)| y_up(subtract(*to, *from))))
        };
        let targets = surface.poses.iter().map(|pose| {
            let normal = change(&normals, &surface.normals(pose))?;
            Ok(json!({ "POSITION": change(positions, pose)?, "NORMAL": normal }))
        });
        if !surface.poses.is_empty() {
            primitive["targets"] = targets.collect::<Result<Value>>()?;
        }
        if skin_count > 1 {
            let skins = materials.iter().take(skin_count).enumerate();
            let mappings: Value = skins
                .map(|(skin, material)| json!({ "material": material, "variants": [skin] }))
                .collect();
            primitive["extensions"] = json!({ VARIANTS: { "mappings": mappings } });
        }
        Ok(primitive)
    }

    fn camera(&mut self, (eyes, degrees): (Point, f32)) -> Value {
        // A camera looks along -Z, which is the games' +Y: a quarter turn from their angle 0.
        let (sine, cosine) = ((degrees - 90.0).to_radians() / 2.0).sin_cos();
        let rotation = [0.0, sine, 0.0, cosine];
        let node = json!({ "name": "start", "camera": 0, "translation": y_up(eyes), "rotation": rotation });
        self.add_node(node, true);
        json!({ "type": "perspective", "perspective": { "yfov": 1.3, "znear": 4, "zfar": 32768 } })
    }

    fn clip(&mut self, Clip { name, rate, motion }: &Clip) -> Result<Option<Value>> {
        let (buffer, (posed, pose_count)) = (&mut self.buffer, &self.posed);
        let mut tracks: Vec<(usize, &str, usize)> = Vec::new();
        let frame_count = match motion {
            Motion::Poses(_) if posed.is_empty() => 0,
            Motion::Poses(poses) => {
                let weights = poses
                    .clone()
                    .flat_map(|shown| (0..*pose_count).map(move |pose| [f32::from(pose == shown)]));
                let weights = buffer.keys(weights)?;
                tracks.extend(posed.iter().map(|node| (*node, "weights", weights)));
                poses.len()
            }
            Motion::Bones(bones) => {
                for (bone, frames) in bones.iter().enumerate() {
                    let moves = buffer.keys(frames.iter().map(|frame| y_up(frame.translation)))?;
                    let turns = buffer.keys(frames.iter().map(|it| turn_y_up(it.rotation)))?;
                    tracks.extend([(bone, "translation", moves), (bone, "rotation", turns)]);
                }
                bones.first().map_or(0, Vec::len)
            }
        };
        if frame_count == 0 {
            return Ok(None);
        }
        let times = buffer.keys((0..frame_count).map(|frame| [frame as f32 / rate]))?;
        let track = |(number, (node, path, values))| {
            let channel = json!({ "sampler": number, "target": { "node": node, "path": path } });
            (channel, json!({ "input": times, "output": values }))
        };
        let (channels, samplers): (Vec<Value>, Vec<Value>) =
            tracks.into_iter().enumerate().map(track).unzip();
        Ok(Some(json!({ "name": name, "channels": channels, "samplers": samplers })))
    }

    fn material(&mut self, material: &Material) -> Result<Value> {
        let (mode, opacity) = match material.blend {
            Blend::Opaque => ("OPAQUE", 1.0),
            Blend::Masked => ("MASK", 1.0),
            Blend::ByAlpha => ("BLEND", 1.0),
            Blend::Translucent => ("BLEND", 0.5),
        };
        let shade = if material.texture.is_some() { 1.0 } else { 0.5 };
        let mut surface =
            json!({ "metallicFactor": 0, "baseColorFactor": [shade, shade, shade, opacity] });
        if let Some(texture) = &material.texture {
            let (media_type, view) = match texture {
                Texture::Pixels(image) => ("image/png", self.buffer.file(&image.to_png()?)),
                Texture::File { media_type, bytes } => (*media_type, self.buffer.file(bytes)),
            };
            surface["baseColorTexture"] = json!({ "index": self.images.len() });
            self.images
                .push(json!({ "name": material.name, "mimeType": media_type, "bufferView": view }));
        }
        Ok(json!({
            "name": material.name,
            "pbrMetallicRoughness": surface,
            "alphaMode": mode,
            "doubleSided": material.is_two_sided,
        }))
    }
}

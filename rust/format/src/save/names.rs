//! How a document names nodes and resources. A value of these types cannot lead outside the root or
//! outside `res://`.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::MAX_TEXT;

/// Declares a string that has passed `$check`, which gives the rule that a bad one breaks.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                check_text(&text)?;
                match $check(text.as_str()) {
                    Ok(()) => Ok(Self(text)),
                    Err(rule) => Err(format!("{text:?} {rule}")),
                }
            }
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }
    };
}

fn check_text(text: &str) -> Result<(), String> {
    if text.len() > MAX_TEXT {
        Err(format!("the text is longer than the limit of {MAX_TEXT} bytes"))
    } else if text.contains('\0') {
        Err("the text holds a zero character".into())
    } else {
        Ok(())
    }
}

fn require(holds: bool, rule: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(rule) }
}

/// Godot keeps these out of names. `@` is in the names that it makes up itself.
fn is_name(text: &str) -> bool {
    !text.is_empty() && !text.contains(['.', ':', '/', '"', '%'])
}

checked_text!(
    /// A name that a script may give a node.
    NodeName,
    |text| require(is_name(text) && !str::contains(text, '@'), "is not a node name: it is empty or has one of . : @ / \" %")
);

checked_text!(
    /// Names from a node down to a descendant, or `.` for the node itself.
    RelativePath,
    |text| require(
        text == "." || str::split(text, '/').all(is_name),
        "must be \".\" or node names joined by \"/\", which stay inside the root"
    )
);

checked_text!(
    /// A file in the project, with `::id` after it for a resource that is built into that file.
    ResourcePath,
    |text| require(is_in_project(text), "must be a plain path inside res://")
);

impl Default for RelativePath {
    fn default() -> Self {
        Self(".".into())
    }
}

fn is_in_project(path: &str) -> bool {
    let (file, id) = path.split_once("::").unwrap_or((path, "whole"));
    // Windows drops a name's trailing dots and spaces, which would turn ".. " into "..".
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.ends_with(['.', ' '])
            && !part.contains(|letter: char| letter.is_control() || "\\:/".contains(letter))
    };
    is_plain(id) && file.strip_prefix("res://").is_some_and(|rest| rest.split('/').all(is_plain))
}

/// What a resource is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Style,
    Material,
    Mesh,
    Scene,
    Sound,
}

impl ResourcePath {
    pub fn file(&self) -> &str {
        self.0.split_once("::").map_or(&self.0, |(file, _)| file)
    }

    /// Whether the file's type can hold such a resource. No script's or library's can.
    pub fn suits(&self, kind: ResourceKind) -> bool {
        let extension = self.file().rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        let own: &[&str] = match kind {
            _ if self.file() != self.0 => &["tscn", "scn"],
            ResourceKind::Style => &[],
            ResourceKind::Material => &["material"],
            ResourceKind::Mesh => &["mesh", "obj"],
            ResourceKind::Scene => &["tscn", "scn", "glb", "gltf", "blend", "fbx"],
            ResourceKind::Sound => &["wav", "ogg", "mp3", "sample", "oggvorbisstr", "mp3str"],
        };
        ["tres", "res"].iter().chain(own).any(|allowed| *allowed == extension)
    }
}

/// Says which node is meant, in a way that outlasts the process.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeKey {
    /// From the root.
    Path(RelativePath),
    /// From the node whose `leash_id` metadata this is.
    Id(String, RelativePath),
    /// From the leash itself.
    Own(RelativePath),
    /// The node was not under the root. Its name is only for messages, and is never looked up.
    Outside(String),
}

impl Default for NodeKey {
    fn default() -> Self {
        Self::Path(RelativePath::default())
    }
}

impl NodeKey {
    /// Whether it has a name such as `@Node3D@12`, which Godot makes up anew in each run.
    pub fn is_made_up(&self) -> bool {
        matches!(self, Self::Path(path) | Self::Id(_, path) | Self::Own(path) if path.0.contains('@'))
    }

    /// The same for all keys that differ only in the numbers of made-up names.
    pub fn without_numbers(&self) -> Self {
        let mut key = self.clone();
        if let Self::Path(path) | Self::Id(_, path) | Self::Own(path) = &mut key {
            let names = path.0.split('/').map(|name| name.rfind('@').map_or(name, |end| &name[..=end]));
            path.0 = names.collect::<Vec<_>>().join("/");
        }
        key
    }
}

impl fmt::Display for NodeKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Path(path) | Self::Own(path) => formatter.write_str(path.as_str()),
            Self::Id(id, path) if path.as_str() == "." => write!(formatter, "leash_id {id}"),
            Self::Id(id, path) => write!(formatter, "{} under leash_id {id}", path.as_str()),
            Self::Outside(name) => write!(formatter, "{name}, outside the root"),
        }
    }
}

/// A [`NodeKey`] that is more than a path.
#[derive(Default, Serialize, Deserialize)]
struct KeyFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    own: Option<RelativePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outside: Option<String>,
}

impl Serialize for NodeKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = KeyFields::default();
        match self {
            Self::Path(path) => return path.serialize(serializer),
            Self::Id(id, path) => {
                fields.id = Some(id.clone());
                fields.path = Some(path.clone()).filter(|path| path.as_str() != ".");
            }
            Self::Own(path) => fields.own = Some(path.clone()),
            Self::Outside(name) => fields.outside = Some(name.clone()),
        }
        fields.serialize(serializer)
    }
}

struct KeyVisitor;

impl<'de> Visitor<'de> for KeyVisitor {
    type Value = NodeKey;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a node path, or an object with an \"id\"")
    }

    fn visit_str<E: Error>(self, path: &str) -> Result<NodeKey, E> {
        RelativePath::try_from(path.to_owned()).map(NodeKey::Path).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<NodeKey, A::Error> {
        let KeyFields { id, path, own, outside } = KeyFields::deserialize(MapAccessDeserializer::new(map))?;
        id.iter().chain(&outside).try_for_each(|text| check_text(text)).map_err(Error::custom)?;
        match (id, path, own, outside) {
            (Some(id), path, None, None) => Ok(NodeKey::Id(id, path.unwrap_or_default())),
            (None, Some(path), None, None) => Ok(NodeKey::Path(path)),
            (None, None, Some(path), None) => Ok(NodeKey::Own(path)),
            (None, None, None, Some(name)) => Ok(NodeKey::Outside(name)),
            _ => Err(Error::custom("a node needs one of \"id\", \"path\", \"own\" and \"outside\"")),
        }
    }
}

impl<'de> Deserialize<'de> for NodeKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyVisitor)
    }
}

pub(super) fn optional_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let text = Option::<String>::deserialize(deserializer)?;
    text.iter().try_for_each(|text| check_text(text)).map_err(Error::custom)?;
    Ok(text)
}

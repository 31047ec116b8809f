//! Reads single values, and checks each where the parser still knows its line.

use std::fmt;
use std::marker::PhantomData;

use glam::DVec3;
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MAX_ENTRIES, MAX_LEASHES};
use leash_core::drawn::Look;
use leash_core::limits::Range;

/// JSON has no number for infinity.
const INFINITY: &str = "inf";
/// The largest rope width (m) and wind speed (m/s) that a style takes.
const STYLE_LIMIT: f64 = 1e3;

/// Takes 8 and 8.0 alike, since Godot's own JSON class rewrites one as the other.
struct Number<F> {
    allows: F,
    allowed: &'static str,
}

impl<F: Fn(f64) -> bool> Number<F> {
    fn check<E: Error>(self, value: f64, found: Unexpected) -> Result<f64, E> {
        if (self.allows)(value) { Ok(value) } else { Err(E::invalid_value(found, &self)) }
    }
}

impl<F: Fn(f64) -> bool> Visitor<'_> for Number<F> {
    type Value = f64;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.allowed)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<f64, E> {
        self.check(value, Unexpected::Float(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<f64, E> {
        self.check(value as f64, Unexpected::Signed(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<f64, E> {
        self.check(value as f64, Unexpected::Unsigned(value))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        let infinite = [INFINITY, "infinity"].iter().any(|word| text.eq_ignore_ascii_case(word));
        self.check(if infinite { f64::INFINITY } else { f64::NAN }, Unexpected::Str(text))
    }
}

/// Declares functions for `deserialize_with`, as `name: Type = "what is allowed", test;`.
macro_rules! numbers {
    ($($name:ident: $type:ty = $allowed:expr, $allows:expr;)*) => { $(
        pub fn $name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<$type, D::Error> {
            deserializer.deserialize_any(Number { allows: $allows, allowed: $allowed }).map(|value| value as $type)
        }
    )* };
}

numbers! {
    amount: f64 = Range::NonNegative.describe(), |value| Range::NonNegative.allows(value);
    limit: f64 = "0 or more, or \"inf\"", |value| Range::Limit.allows(value);
    speed: f64 = "a number above 0, or \"inf\"", |value| Range::Speed.allows(value);
    finite: f64 = "a finite number", f64::is_finite;
    extent: f64 = "a finite number, 0 or more", |value: f64| value >= 0.0 && value.is_finite();
    width: f64 = "a number from 0 to 1000", |value| (0.0..=STYLE_LIMIT).contains(&value);
    whole: u32 = "a whole number from 0 to 4294967295", |value| is_whole(value, 0.0, u32::MAX.into());
    segments: u32 = "a whole number from 1 to 256", |value| is_whole(value, 1.0, Look::MAX_SEGMENTS as f64);
    spacing: f64 = "a number from 0.001 to 1000", |value| (1e-3..=STYLE_LIMIT).contains(&value);
    share: f64 = "a number from 0 to 1", |value| (0.0..=1.0).contains(&value);
    one_of_three: u32 = "0, 1 or 2", |value| is_whole(value, 0.0, 2.0);
    one_of_four: u32 = "0, 1, 2 or 3", |value| is_whole(value, 0.0, 3.0);
    single: f32 = "a finite number", |value| (value as f32).is_finite();
}

fn is_whole(value: f64, least: f64, most: f64) -> bool {
    value.fract() == 0.0 && (least..=most).contains(&value)
}

pub fn or_inf<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if *value == f64::INFINITY {
        serializer.serialize_str(INFINITY)
    } else {
        serializer.serialize_f64(*value)
    }
}

pub fn optional_amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    #[derive(Deserialize)]
    struct Amount(#[serde(deserialize_with = "amount")] f64);
    Ok(Option::<Amount>::deserialize(deserializer)?.map(|amount| amount.0))
}

pub fn optional_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    #[derive(Deserialize)]
    struct Whole(#[serde(deserialize_with = "whole")] u32);
    Ok(Option::<Whole>::deserialize(deserializer)?.map(|whole| whole.0))
}

/// Exactly `N` numbers that fit the engine's 32-bit floats.
pub fn singles<'de, D: Deserializer<'de>, const N: usize>(deserializer: D) -> Result<[f32; N], D::Error> {
    #[derive(Deserialize)]
    struct Single(#[serde(deserialize_with = "single")] f32);
    let numbers: Vec<Single> = entries(deserializer)?;
    let numbers = <[Single; N]>::try_from(numbers)
        .map_err(|numbers| Error::invalid_length(numbers.len(), &format!("{N} numbers").as_str()))?;
    Ok(numbers.map(|number| number.0))
}

/// `[x, y, z]`, short enough that its length can be squared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Vector(pub [f32; 3]);

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let vector = Self(singles(deserializer)?);
        if vector.is_sound() { Ok(vector) } else { Err(Error::custom("the vector is too long")) }
    }
}

impl Vector {
    pub fn is_sound(self) -> bool {
        glam::Vec3::from(self.0).length_squared().is_finite()
    }
}

impl From<DVec3> for Vector {
    fn from(vector: DVec3) -> Self {
        Self(vector.as_vec3().into())
    }
}

impl From<Vector> for DVec3 {
    fn from(vector: Vector) -> Self {
        glam::Vec3::from(vector.0).as_dvec3()
    }
}

pub fn wind<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vector, D::Error> {
    let wind = Vector::deserialize(deserializer)?;
    let allowed = f64::from(glam::Vec3::from(wind.0).length()) <= STYLE_LIMIT;
    if allowed { Ok(wind) } else { Err(Error::custom("the wind must be at most 1000 m/s")) }
}

/// A list that is refused as soon as it passes `most` entries.
struct Bounded<T> {
    most: usize,
    entry: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(entry) = sequence.next_element()? {
            if list.len() == self.most {
                return Err(Error::custom(format_args!("more entries than the limit of {}", self.most)));
            }
            list.push(entry);
        }
        list.shrink_to_fit();
        Ok(list)
    }
}

/// A list within one leash.
pub fn entries<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Bounded { most: MAX_ENTRIES, entry: PhantomData })
}

/// One of the document's own lists.
pub fn table<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    deserializer.deserialize_seq(Bounded { most: MAX_LEASHES, entry: PhantomData })
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Finishes structs that derive with `#[serde(remote = "Self")]`, so that they are read only from
/// objects. A plain derive would also take a list, and assign its entries to fields by position.
macro_rules! objects {
    ($($name:ident),*) => { $(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Object;
                impl<'de> serde::de::Visitor<'de> for Object {
                    type Value = $name;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str("an object")
                    }

                    fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        $name::deserialize(serde::de::value::MapAccessDeserializer::new(map))
                    }
                }
                deserializer.deserialize_map(Object)
            }
        }
    )* };
}
pub(super) use objects;

/// Declares the saved twin of an enum, so that renaming a value there cannot change the format.
macro_rules! saved_enum {
    ($name:ident for $live:ty { $first:ident $(, $value:ident)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            #[default]
            $first,
            $($value,)*
        }

        impl From<$live> for $name {
            fn from(live: $live) -> Self {
                match live {
                    <$live>::$first => Self::$first,
                    $(<$live>::$value => Self::$value,)*
                }
            }
        }

        impl From<$name> for $live {
            fn from(saved: $name) -> Self {
                match saved {
                    $name::$first => Self::$first,
                    $($name::$value => Self::$value,)*
                }
            }
        }
    };
}
pub(super) use saved_enum;

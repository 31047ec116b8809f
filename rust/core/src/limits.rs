//! The ranges that settings may take. Setters, saves and network messages all check here.

/// What a number may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// Zero or more, and finite.
    NonNegative,
    /// More than zero, and finite.
    Positive,
    /// Zero or more; infinity means "no limit".
    Limit,
    /// More than zero; infinity means "at once".
    Speed,
    /// Of either sign, and finite.
    Finite,
    /// Degrees from a cone's axis to its side.
    ConeAngle,
    /// Finite, of either sign.
    Signed,
}

/// Above this, squares and products would leave the range of the engine's 32-bit floats.
const LARGEST: f64 = 1e15;

impl Range {
    pub fn allows(self, value: f64) -> bool {
        match self {
            Self::NonNegative => (0.0..=LARGEST).contains(&value),
            Self::Positive => (1.0 / LARGEST..=LARGEST).contains(&value),
            Self::Limit => value >= 0.0,
            Self::Speed => value > 0.0,
            Self::Finite => value.abs() <= LARGEST,
            Self::ConeAngle => (0.0..=90.0).contains(&value),
            Self::Signed => value.abs() <= LARGEST,
        }
    }

    /// Completes the sentence "It must be ...".
    pub fn describe(self) -> &'static str {
        match self {
            Self::NonNegative => "a finite number, 0 or more",
            Self::Positive => "a finite number above 0",
            Self::Limit => "0 or more, or INF",
            Self::Speed => "above 0",
            Self::Finite => "a finite number",
            Self::ConeAngle => "from 0 to 90 degrees",
            Self::Signed => "a finite number",
        }
    }
}

/// An enumeration whose numbers are fixed, because scenes store them.
pub trait Numbered: Copy + PartialEq + 'static {
    /// Every value with its constant's name, in the order of their numbers.
    const ALL: &'static [(Self, &'static str)];

    fn from_number(number: i64) -> Option<Self> {
        let entry = Self::ALL.get(usize::try_from(number).ok()?)?;
        Some(entry.0)
    }

    fn number(self) -> i64 {
        let index = Self::ALL.iter().position(|entry| entry.0 == self);
        index.expect("ALL lists every value") as i64
    }

    /// Completes the sentence "It must be ...".
    fn describe() -> String {
        let names: Vec<_> = Self::ALL.iter().map(|entry| entry.1).collect();
        format!("one of {}", names.join(", "))
    }
}

/// Declares a [`Numbered`] enum. Its first value is the default.
#[macro_export]
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident {
        $(#[$first_doc:meta])* $first:ident = $first_constant:literal,
        $($(#[$value_doc:meta])* $value:ident = $constant:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub enum $name {
            $(#[$first_doc])*
            #[default]
            $first,
            $($(#[$value_doc])* $value,)*
        }

        impl $crate::limits::Numbered for $name {
            const ALL: &'static [(Self, &'static str)] =
                &[(Self::$first, $first_constant), $((Self::$value, $constant),)*];
        }
    };
}

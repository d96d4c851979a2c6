//! Lets a save and a handle be fields of Bevy's reflected components and resources.

macro_rules! versions {
    ($(#[$feature:meta] $version:ident),+) => {$(
        #[$feature]
        const _: () = {
            use crate::{Save, SavedHandle};
            // Bevy's macros name their crate so.
            #[allow(clippy::single_component_path_imports)]
            use ::$version as bevy_reflect;
            use bevy_reflect::{ReflectDeserialize, ReflectSerialize, impl_reflect_opaque};

            impl_reflect_opaque!((in skipbeat_save) Save(Clone, Debug, PartialEq, Serialize, Deserialize));
            impl_reflect_opaque!((in skipbeat_save) SavedHandle<T>(Clone, Debug, PartialEq, Serialize, Deserialize));
        };
    )+};
}

versions!(
    #[cfg(feature = "bevy-reflect")]
    bevy_reflect,
    #[cfg(feature = "bevy-reflect-0-20")]
    bevy_reflect_0_20
);

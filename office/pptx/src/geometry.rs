//! Places on a slide, in points.

use deskhand_office_core::dom::Element;

const UNITS_PER_POINT: f64 = 12_700.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// From the named children of an `xfrm` element.
    pub fn read(transform: &Element, offset: &str, extent: &str) -> Option<Self> {
        let (offset, extent) = (transform.child(offset)?, transform.child(extent)?);
        Some(Self::new(points(offset, "x")?, points(offset, "y")?, points(extent, "cx")?, points(extent, "cy")?))
    }

    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    pub fn area(&self) -> f64 {
        self.width * self.height
    }

    /// The children of an `xfrm` element.
    pub fn xml(&self) -> String {
        let [x, y, width, height] = [self.x, self.y, self.width.max(0.0), self.height.max(0.0)].map(units);
        format!(r#"<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>"#)
    }
}

/// Office measures in English Metric Units.
pub fn units(points: f64) -> i64 {
    (points * UNITS_PER_POINT).round() as i64
}

pub fn points(element: &Element, attribute: &str) -> Option<f64> {
    number(element, attribute).map(|units| units / UNITS_PER_POINT)
}

pub fn number(element: &Element, attribute: &str) -> Option<f64> {
    element.get(attribute)?.parse::<i64>().ok().map(|number| number as f64)
}

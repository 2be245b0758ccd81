//! The parameters of a request. Points are y up, as the page draws them.

use glam::DVec3;
use navbake_runtime::QueryError;

use crate::Result;
use crate::ground::Storey;

pub struct Query(Vec<(String, String)>);

impl Query {
    pub fn new(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        Ok(self.all(name).next().ok_or(QueryError::InvalidArgument)?)
    }

    /// So many finite numbers, with commas between.
    pub fn numbers<const N: usize>(&self, name: &str) -> Result<[f64; N]> {
        let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = self.text(name)?.split(',').map(finite).collect();
        Ok(numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or(QueryError::InvalidArgument)?)
    }

    pub fn point(&self, name: &str) -> Result<DVec3> {
        self.numbers(name).map(DVec3::from)
    }

    pub fn storey(&self) -> Result<Storey> {
        self.numbers("storey").map(|[low, high]| Storey { low, high })
    }
}

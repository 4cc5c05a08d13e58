//! The values of settings, on their way from Python to the library.

use std::ffi::OsString;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use ttt_lab::{AgentSpec, Evaluation, by_name};

use crate::exception;
use crate::game::Game;
use crate::network::Network;

#[pyclass(frozen, module = "ttt_lab._native")]
pub struct Argument(pub by_name::Argument);

#[pymethods]
impl Argument {
    #[staticmethod]
    fn text(text: OsString) -> Self {
        Self(by_name::Argument::Text(text))
    }

    #[staticmethod]
    fn switch(on: bool) -> Self {
        Self(by_name::Argument::Switch(on))
    }

    #[staticmethod]
    fn position(text: String) -> Self {
        Self(by_name::Argument::Position(text))
    }

    #[staticmethod]
    fn game(game: &Game) -> Self {
        Self(by_name::Argument::Game(game.0.clone().into()))
    }

    #[staticmethod]
    fn agent(spec: &str) -> PyResult<Self> {
        spec.parse().map(|spec: AgentSpec| Self(spec.into())).map_err(exception)
    }

    #[staticmethod]
    fn model(bytes: &[u8]) -> PyResult<Self> {
        let evaluation = Evaluation::from_model_bytes(bytes).map_err(exception)?;
        Ok(Self(by_name::Argument::Evaluation(evaluation)))
    }

    /// The model as bytes that `model` reads back, for pickling.
    fn model_bytes(&self) -> PyResult<Vec<u8>> {
        let bytes = self.as_evaluation()?.model_bytes();
        bytes.ok_or_else(|| PyTypeError::new_err("that is not a trained model"))
    }

    /// This agent with the given name, evaluation and noise. `None` leaves a setting unchanged.
    fn adjusted(
        &self,
        name: Option<&str>,
        evaluation: Option<&Self>,
        noise: Option<f64>,
    ) -> PyResult<Self> {
        let mut spec = self.as_agent()?;
        if let Some(evaluation) = evaluation {
            spec = spec.evaluation(evaluation.as_evaluation()?);
        }
        if let Some(noise) = noise {
            spec = spec.noise(noise);
        }
        if let Some(name) = name {
            spec = spec.named(name);
        }
        Ok(Self(spec.into()))
    }

    /// This agent with a network: a callable's, or the one that a text such as `python:FILE` names.
    fn with_network(&self, network: &Bound<PyAny>) -> PyResult<Self> {
        let network = match network.cast::<Network>() {
            Ok(callable) => callable.get().0.clone(),
            Err(_) => network.extract::<String>()?.as_str().into(),
        };
        Ok(Self(self.as_agent()?.network(network).into()))
    }

    #[getter]
    fn name(&self) -> PyResult<String> {
        let of_evaluation = |_| Ok(self.as_evaluation()?.name().to_owned());
        self.as_agent().map(|spec| spec.name().to_owned()).or_else(of_evaluation)
    }
}

impl Argument {
    pub fn as_agent(&self) -> PyResult<AgentSpec> {
        match &self.0 {
            by_name::Argument::Agent(spec) => Ok(AgentSpec::clone(spec)),
            _ => Err(PyTypeError::new_err("that is not an agent")),
        }
    }

    fn as_evaluation(&self) -> PyResult<Evaluation> {
        match &self.0 {
            by_name::Argument::Evaluation(evaluation) => Ok(evaluation.clone()),
            by_name::Argument::Text(text) => Ok((&*text.to_string_lossy()).into()),
            _ => Err(PyTypeError::new_err("that is not an evaluation")),
        }
    }
}

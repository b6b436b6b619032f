//! Running commands, and what they give back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::ValueEnum;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use skyrelay::mdp::{Criterion, ExplicitMdp, Method, Pairs, Stopping};
use skyrelay::report::{self, ExplicitSolution, Folder, Provenance};
use skyrelay::store::{Document, PendingFile};
use skyrelay::{Error, cli, commands};

use crate::guest::{Policies, host};
use crate::raise;
use crate::session::Session;

/// A command's result, in each of its forms.
#[pyclass(frozen, module = "skyrelay._core")]
pub struct Report {
    report: Mutex<Box<dyn report::Report>>,
    provenance: Provenance,
    document: Document,
    #[pyo3(get)]
    failure: Option<String>,
}

impl Report {
    fn read<T: Send>(&self, py: Python, read: impl FnOnce(&dyn report::Report) -> T + Send) -> T {
        py.detach(|| read(&**self.report.lock().expect("no panic holds the lock")))
    }
}

#[pymethods]
impl Report {
    fn text(&self, py: Python) -> String {
        self.read(py, |report| report.text())
    }

    fn json<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut json = Vec::new();
        self.read(py, |report| report.write_json(&mut json))?;
        Ok(PyBytes::new(py, &json))
    }

    fn html<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut page = Vec::new();
        self.read(py, |report| report.web_page().write(&self.provenance, &mut page))?;
        Ok(PyBytes::new(py, &page))
    }

    fn save(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        self.read(py, |report| report.save(Folder::open(folder)?, &self.provenance)).map_err(raise)
    }

    fn scenario(&self) -> &str {
        self.document.text()
    }
}

/// Writes all of the files, each under its name, before any takes the place of an earlier one.
#[pyfunction]
pub fn write_files(folder: PathBuf, files: Vec<(PathBuf, Vec<u8>)>) -> PyResult<()> {
    let write = |(name, bytes): &(PathBuf, Vec<u8>)| {
        let mut file = PendingFile::create(folder.join(name))?;
        file.append(|out| out.write_all(bytes)).map(|()| file)
    };
    let written = files.iter().map(write).collect::<skyrelay::Result<Vec<_>>>();
    written.and_then(|files| files.into_iter().try_for_each(PendingFile::commit)).map_err(raise)
}

pub fn document(json: String) -> Document {
    Document::new("scenario", json)
}

#[pyfunction]
pub fn call(
    py: Python,
    words: Vec<OsString>,
    scenario: Option<String>,
    policies: Policies,
    send: Option<Py<PyAny>>,
) -> PyResult<Report> {
    let session = Arc::new(Session::default());
    let host = host(&session, policies, send);
    let finished =
        session.run(py, move |progress| cli::call(&words, scenario.map(document), host, progress))?;
    Ok(Report {
        report: Mutex::new(finished.report),
        provenance: finished.provenance,
        document: finished.document,
        failure: finished.failure.map(|failure| failure.to_string()),
    })
}

#[pyfunction]
pub fn work(py: Python, parcel: String, policies: Policies, threads: u16) -> PyResult<String> {
    let session = Arc::new(Session::default());
    let host = host(&session, policies, None);
    session.run(py, move |progress| {
        cli::on_threads(Some(threads), || Ok(commands::work(&parcel, &host, progress)))
    })
}

type Column<'py, T> = PyReadonlyArray1<'py, T>;
type Solved<'py> = (Report, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<i64>>);

/// Gives the report, each state's value, and each state's action.
#[pyfunction]
pub fn solve_pairs<'py>(
    py: Python<'py>,
    count: usize,
    pairs: (Column<i64>, Column<i64>, Column<f64>),
    rows: (Column<i64>, Column<i32>, Column<f64>),
    options: (String, Option<String>, Option<f64>, Option<u32>, Option<u16>),
) -> PyResult<Solved<'py>> {
    let (discount, method, tolerance, max_sweeps, threads) = options;
    let criterion = discount.parse::<Criterion>().map_err(|error| raise(error.within("discount")))?;
    let method = method.map(|name| Method::from_str(&name, false)).transpose();
    let method =
        method.map_err(|_| raise(Error::at("method", "must be `value-iteration` or `policy-iteration`")))?;
    let pairs = Pairs {
        count,
        states: pairs.0.as_slice()?,
        actions: pairs.1.as_slice()?,
        rewards: pairs.2.as_slice()?,
        starts: rows.0.as_slice()?,
        targets: rows.1.as_slice()?,
        probabilities: rows.2.as_slice()?,
    };
    let mdp = ExplicitMdp::from_pairs(pairs, criterion).map_err(raise)?;
    let (mdp, optimal) = Arc::new(Session::default()).run(py, move |progress| {
        let optimal =
            cli::on_threads(threads, || mdp.solve(method, Stopping::new(tolerance, max_sweeps)?, progress))?;
        Ok((mdp, optimal))
    })?;
    let number =
        |action: &Option<usize>| action.and_then(|action| mdp.action_name(action).parse().ok()).unwrap_or(-1);
    let (values, policy) = (optimal.values.clone(), optimal.policy.iter().map(number).collect::<Vec<i64>>());
    let document = Document::new("arrays", "null");
    let provenance = Provenance::new(&["skyrelay.solve".into()], &document);
    let report = Mutex::new(Box::new(ExplicitSolution::new(mdp, None, optimal)) as _);
    Ok((
        Report { report, provenance, document, failure: None },
        values.into_pyarray(py),
        policy.into_pyarray(py),
    ))
}

//! Running commands, and what they give back.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use skyrelay::Error;
use skyrelay::commands::{self, Finished, SolveOptions};
use skyrelay::experiment::on_threads;
use skyrelay::mdp::{ExplicitMdp, Pairs};
use skyrelay::report::{self, ExplicitSolution, Folder, Provenance};
use skyrelay::store::{Document, Keywords, PendingFile};

use crate::guest::{Policies, host};
use crate::raise;
use crate::request::{self, Source};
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
    fn new(Finished { report, provenance, document, failure, .. }: Finished) -> Self {
        Self {
            report: Mutex::new(report),
            provenance,
            document,
            failure: failure.map(|failure| failure.to_string()),
        }
    }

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

/// `keywords` are a JSON object.
#[pyfunction]
pub fn run(
    py: Python,
    function: String,
    source: Source,
    keywords: &str,
    record: String,
    policies: Policies,
    send: Option<Py<PyAny>>,
) -> PyResult<Report> {
    let (session, keywords) = (Arc::new(Session::default()), Keywords::new(keywords).map_err(raise)?);
    let host = host(&session, policies, send);
    session
        .run(py, move |progress| request::run(&function, source, keywords, &record, host, progress))
        .map(Report::new)
}

#[pyfunction]
pub fn work(py: Python, parcel: String, policies: Policies, threads: u16) -> PyResult<String> {
    let session = Arc::new(Session::default());
    let host = host(&session, policies, None);
    session
        .run(py, move |progress| on_threads(Some(threads), || Ok(commands::work(&parcel, &host, progress))))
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
    keywords: &str,
) -> PyResult<Solved<'py>> {
    let mut keywords = Keywords::new(keywords).map_err(raise)?;
    let SolveOptions { method, criterion, stopping, .. } =
        request::solve_options(&mut keywords).map_err(raise)?;
    let criterion = criterion.ok_or_else(|| raise(Error::at("discount", "is needed")))?;
    let threads = keywords.take("threads").map_err(raise)?;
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
        let optimal = on_threads(threads, || mdp.solve(method, stopping, progress))?;
        Ok((mdp, optimal))
    })?;
    let number =
        |action: &Option<usize>| action.and_then(|action| mdp.action_name(action).parse().ok()).unwrap_or(-1);
    let (values, policy) = (optimal.values.clone(), optimal.policy.iter().map(number).collect::<Vec<i64>>());
    let solution = Box::new(ExplicitSolution::new(mdp, None, optimal));
    let report = Report::new(Finished::new(Document::new("arrays", "null"), solution, "skyrelay.solve"));
    Ok((report, values.into_pyarray(py), policy.into_pyarray(py)))
}

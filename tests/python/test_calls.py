"""The border with C: layouts, errors, threads and Ctrl-C."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import kpca
from kpca import KernelPCA, KPCARegressor, KPCAWarning, _library
from kpca._calls import respell


def test_structs_and_enums_are_those_of_the_headers(top):
    facts = [
        f"KPCA_FILTER_MAX_WIDTHS == {_library.FILTER_MAX_WIDTHS}",
        f"KPCA_FILTER_MAX_VALUE == {_library.FILTER_MAX_VALUE}",
    ]
    for name, struct in vars(_library).items():
        if isinstance(struct, type) and issubclass(struct, ctypes.Structure):
            c_name = "kpca" + re.sub("([A-Z])", r"_\1", name).lower()
            facts.append(f"sizeof({c_name}) == {ctypes.sizeof(struct)}")
            for field, _ in struct._fields_:
                facts.append(f"offsetof({c_name}, {field}) == {getattr(struct, field).offset}")
    enums = {"KERNEL": "KERNELS", "SOLVER": "SOLVERS", "ESTIMATOR": "ESTIMATORS"}
    for prefix, words in (enums | {"INPUT": "INPUT_KINDS", "FILTER": "ALGORITHMS"}).items():
        for value, word in enumerate(getattr(_library, words)):
            facts.append(f"KPCA_{prefix}_{word.upper().replace('-', '_')} == {value}")
    assert len(facts) > 100
    source = "#include <kpca/filter.h>\n" + "".join(f'_Static_assert({f}, "{f}");' for f in facts)
    command = ["cc", "-fsyntax-only", "-I", top / "include", "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"kernel": "rbf"}, "`kernel` is 'rbf'; give one of 'gaussian'"),
        ({"sigma": 0}, "`sigma` is 0"),
        ({"sigma": 1, "gamma": 1}, "`gamma`"),
        ({"components": 2**64 + 3}, "`components`"),
        ({"impute": "no"}, "True or False"),
        ({"memory": "much"}, "`memory`"),
        ({"n_jobs": 0}, "`n_jobs`"),
        ({"categorical": ["colour"]}, "'colour'"),
        ({"best": True, "sigma": 1}, "also give `best=False`"),
        ({"estimator": "truncate", "ridge": 1}, "`ridge`.*`estimator='ridge'`"),
        ({"kernel": "linear", "sigma": 1}, "`sigma`"),
    ],
)
def test_wrong_parameters_are_named(wave, parameters, message):
    with pytest.raises(ValueError, match=message):
        KPCARegressor(**{"best": False} | parameters).fit(*wave)


def test_options_are_respelled():
    assert respell("`solver=low-rank`, `folds=5`, `impute`, `threads` or `standardize=0`") == (
        "`solver='low-rank'`, `folds=5`, `impute=True`, `n_jobs` or `standardize=False`"
    )


def test_failures_have_their_own_exceptions(wave, tmp_path):
    with pytest.raises(MemoryError, match="`solver='low-rank'`"):
        KernelPCA(solver="dsyevd").fit(np.arange(50000.0)[:, None])
    with pytest.raises(FileNotFoundError):
        kpca.load(tmp_path / "absent")
    model = KernelPCA().fit(wave[0])
    with pytest.raises(OSError, match="absent"):
        model.save(tmp_path / "absent" / "model")
    model.save(tmp_path / "model")
    (tmp_path / "cut").write_bytes((tmp_path / "model").read_bytes()[:-9])
    with pytest.raises(ValueError, match="cut"):
        kpca.load(tmp_path / "cut")


def test_the_warnings_of_a_fit_are_pythons(wave):
    with pytest.warns(KPCAWarning) as caught:
        KPCARegressor(best=False).fit(wave[0], np.random.default_rng(4).normal(size=200))
    assert "no_signal" in [warning.message.code for warning in caught]
    assert caught[0].filename == __file__


@pytest.fixture
def hours_of_work():
    X = np.random.default_rng(5).normal(size=(3000, 5))
    return lambda: KPCARegressor(best=False, folds=3000).fit(X, X[:, 0])


def test_ctrl_c_stops_a_fit(hours_of_work):
    """The timer's thread can send the signal only if the fit has released the GIL."""
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        hours_of_work()
    assert not any(thread.name.startswith("kpca") for thread in threading.enumerate())


def most_threads_during(work):
    counts, done = [], threading.Event()

    def count():
        while not done.wait(0.0005):
            counts.append(len(os.listdir("/proc/self/task")))  # noqa: PTH208

    counter = threading.Thread(target=count)
    counter.start()
    work()
    done.set()
    counter.join()
    return max(counts)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one core")
def test_n_jobs_and_threadpoolctl_limit_the_threads(wave):
    model = KPCARegressor(best=False, sigma=1).fit(*wave)
    rows = np.tile(wave[0], (1000, 1))

    def threads_with(n_jobs, limit):
        with threadpool_limits(limit):
            return most_threads_during(lambda: model.set_params(n_jobs=n_jobs).predict(rows))

    threads_with(2, 2)  # Starts OpenBLAS's own, which stay.
    alone = threads_with(1, 2)
    assert threads_with(None, 1) == alone
    assert threads_with(None, 2) == threads_with(2, 2) == alone + 1


def run_python(code, folder):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_the_manual_run(top, tmp_path, page):
    examples = re.findall(r"```python\n(.*?)```", (top / page).read_text(), re.DOTALL)
    assert len(examples[0].splitlines()) <= 6
    assert not kpca.__file__.startswith(str(top))
    (tmp_path / "data").symlink_to(top / "data")
    result = run_python("\n".join(examples), tmp_path)
    assert (result.returncode, result.stderr) == (0, "")


def test_numpy_may_keep_an_openblas_of_its_own(tmp_path):
    """Loaded first, the OpenBLAS that libkpca was built on serves it, and NumPy loads its own."""
    linked = subprocess.check_output(["ldd", os.environ["KPCA_PROGRAM"]], text=True)
    code = f"""
import ctypes
ctypes.CDLL({re.search(r"libopenblas.* => (.*) ", linked)[1]!r})
import numpy as np, threadpoolctl, kpca
X = np.random.default_rng(1).normal(size=(300, 200))
ours = kpca.KernelPCA(kernel="linear", standardize=False).fit(X).eigenvalues_
assert np.allclose(ours, np.linalg.svd(X - X.mean(axis=0))[1] ** 2, rtol=1e-10)
print(sum(pool["internal_api"] == "openblas" for pool in threadpoolctl.threadpool_info()))
"""
    result = run_python(code, tmp_path)
    assert result.returncode == 0, result.stderr
    if result.stdout == "1\n":
        pytest.skip("NumPy has no other OpenBLAS")


def test_arrays_need_neither_pandas_nor_matplotlib(tmp_path):
    code = """
import sys
class Absent:
    def find_spec(name, *_):
        if name in ("pandas", "matplotlib"):
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Absent)
import kpca
model = kpca.KPCARegressor().fit([[i] for i in range(30)], range(30))
print(round(model.predict([[7]])[0]))
kpca.plot_contributions(model)
"""
    result = run_python(code, tmp_path)
    assert result.stdout == "7\n"
    assert "needs matplotlib" in result.stderr

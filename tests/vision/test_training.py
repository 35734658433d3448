import numpy as np
import onnxruntime
import pytest
import torch

from calibration.referee import dataset, library, train
from calibration.referee.export import export
from calibration.referee.samples import StoredRoom
from tablekeeper.vision import networks


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training-set")
    dataset.write_room(dataset.invent_room(1, None), folder / "1", scenes=10)
    return folder


@pytest.mark.parametrize("name", train.TASKS)
def test_a_training_step_moves_every_weight_and_exports_what_the_referee_runs(data, tmp_path, name):
    torch.set_num_threads(1)
    before, after = (train.train(name, data, steps) for steps in (0, 1))
    moved = [not torch.equal(*pair) for pair in zip(before.parameters(), after.parameters(), strict=True)]
    assert all(moved)
    export(after.state_dict(), tmp_path)
    for part in after:
        exported = onnxruntime.InferenceSession(tmp_path / f"{part}.onnx")
        shipped = networks._session(part)
        assert [(slot.name, slot.shape) for slot in exported.get_inputs()] == [
            (slot.name, slot.shape) for slot in shipped.get_inputs()
        ]


@pytest.mark.parametrize("name", train.TASKS)
def test_a_training_goes_on_from_just_what_was_exported(data, tmp_path, name):
    torch.set_num_threads(1)
    first = train.train(name, data, 2)
    export(first.state_dict(), tmp_path)
    again = train.train(name, data, 0, seed=1, start=tmp_path)
    batch_losses, rooms = train.TASKS[name][1], [StoredRoom(data / "1")]
    with torch.no_grad():
        before, after = (batch_losses(each, rooms, np.random.default_rng(0)) for each in (first, again))
    torch.testing.assert_close(after, before, rtol=1e-3, atol=1e-4)


def test_a_seed_gives_the_same_training_pictures_again(data, tmp_path):
    dataset.write_room(dataset.invent_room(1, None), tmp_path, scenes=4)
    assert np.array_equal(np.load(tmp_path / "views.npy"), np.load(data / "1/views.npy")[:4])


def test_no_model_is_in_two_splits(tmp_path):
    splits = [library.Library(tmp_path, split) for split in ("training", "tuning", "test")]
    names = [name for split in splits for opening in (False, True) for name in split.names(opening)]
    assert len(set(names)) == len(names) > 100


def test_the_weights_are_small_enough_to_ship():
    assert 0 < sum(len(path.read_bytes()) for path in networks._WEIGHTS.iterdir()) <= 10_000_000

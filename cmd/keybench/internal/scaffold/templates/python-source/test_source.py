from source import Mine


def test_times_are_put_on_a_clock(tmp_path):
    path = tmp_path / "typing.csv"
    path.write_text("user,day,text,holds,flights\nann,1,hi,80 90,0 120\n")
    (recording,) = Mine().read(path)
    assert (list(recording.press), list(recording.release)) == ([0, 200], [80, 290])

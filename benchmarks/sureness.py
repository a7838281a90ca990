"""A promise of 95% on rows that it never saw, what it costs in time, and which rows are flagged as far."""

from dataclasses import replace

import numpy as np

from benchmarks.harness import QUICK, best_times, geometric_mean, heading, line
from benchmarks.recommendation import TABLES
from benchmarks.tables import FOLDER, distinct, public, with_values, without_classes
from knn_gui.arrays import Ints
from knn_gui.data.building import build_dataset
from knn_gui.data.dataset import Dataset
from knn_gui.data.guessing import guess_roles
from knn_gui.data.matching import match_columns
from knn_gui.data.media.pretrained import download_if
from knn_gui.learning.experiment import Experiment, Keeping
from knn_gui.learning.scoring.splits import deal
from knn_gui.learning.settings import Settings
from knn_gui.reading.reader import read_table

PROMISE, SEEDS, SETTINGS = 0.95, 3, Settings(k=5)
# Made up for this benchmark. None is about banking.
UNRELATED = """What is the weather like in Oslo tomorrow?
My cat keeps scratching the sofa
Can you recommend a good pizza place nearby?
Who won the football match last night?
How do I boil an egg?
I need a new pair of running shoes
Is it going to snow this weekend?
Tell me a joke about penguins
The train to Leeds was late again
Why is the sky blue?
My printer is out of ink
How long should I bake banana bread?
Please water the tomatoes while I am away
What time does the museum open on Sunday?
I have a headache and a sore throat
Where can I learn to play the guitar?
The meeting has been moved to the third floor
Happy birthday, see you at the party
How many moons does Jupiter have?
My bicycle has a flat tire
Wie spät ist es in Berlin?
Je voudrais une table pour deux ce soir
¿Dónde está la biblioteca?
今天天气很好，我们去公园吧
Do you have any jobs for gardeners?
Which planet is closest to the sun?
I left my umbrella on the bus
The dog ate my homework
Can I paint over wallpaper?
What should I read on holiday?
Our washing machine is leaking
How do bees make honey?
Is the swimming pool heated?
Translate this poem into Italian
The film was far too long
When do the clocks go back?
My son wants a telescope for Christmas
How deep is the Pacific Ocean?
Remind me to call the dentist
Are dolphins fish or mammals?""".splitlines()


def halves(table: str, seed: int, shuffled: bool = False) -> list[tuple[int, int, int]]:
    """For each half, with the other to learn from: its rows, those that are answered, and those that are right."""
    whole = distinct(table, 1000)
    rows = whole.labelled
    if shuffled:
        labels = whole.labels.copy()
        labels[rows] = np.random.default_rng(seed).permutation(labels[rows])
        whole = with_values(whole, labels)
    half, runs = deal(whole.labels[rows], 2, seed), []
    for test in (rows[half == 0], rows[half == 1]):
        answers = Experiment(without_classes(whole, test), SETTINGS, promise=PROMISE).predict(test)
        right = answers.sure & (answers.predicted == whole.labels[test])
        runs.append((len(test), int(answers.sure.sum()), int(right.sum())))
    return runs


def time_ratios(dataset: Dataset) -> list[float]:
    """Against `evaluate`'s score: the same with a promise; moving that promise; and the score without `far`."""
    plain, cache = Experiment(dataset, SETTINGS), Keeping()
    promising = replace(plain, promise=PROMISE)
    promising.score(cache=cache)
    usual, *others = best_times(
        lambda: plain.score(with_far=True),
        promising.score,
        lambda: replace(plain, promise=0.9).score(cache=cache),
        plain.score,
    )
    return [seconds / usual for seconds in others]


def promises() -> None:
    heading("Table", "Answered", "Of those, right", "Runs that miss", "Answered on random labels", "Time", "Moving it")
    every, ratios, on_noise = [], [], 0

    def summary(runs: list[tuple[int, int, int]]) -> list[str]:
        rows, answered, right = np.array(runs).T
        missed = np.count_nonzero(right < PROMISE * answered)
        share_right = f"{right.sum() / answered.sum():.1%}" if answered.any() else "–"
        return [f"{np.mean(answered / rows):.1%}", share_right, f"{missed} of {len(runs)}"]

    for table in TABLES[:4] if QUICK else TABLES:
        runs = [run for seed in range(SEEDS) for run in halves(table, seed)]
        noise = sum(answered for seed in range(SEEDS) for _, answered, _ in halves(table, seed, shuffled=True))
        every, on_noise = every + runs, on_noise + noise
        ratios.append(time_ratios(distinct(table, 1000)))
        line([table, *summary(runs), noise, *(f"{ratio:.2f}" for ratio in ratios[-1][:2])])
    promising, moving, without_far = map(geometric_mean, zip(*ratios, strict=True))
    line(["All", *summary(every), on_noise, f"{promising:.2f}", f"{moving:.2f}"])
    print(f"\nTelling the far rows makes a score take {1 / without_far:.2f} times as long.")
    for table in () if QUICK else ("letter", "adult"):
        promising, moving, without_far = time_ratios(public(table))
        print(f"All of {table}: a promise {promising:.2f}, moving it {moving:.2f}, far rows {1 / without_far:.2f}.")


def far_share(dataset: Dataset, unknown: Ints, judged: Ints) -> float:
    """Of the `judged` rows, with nothing learned from the `unknown` ones."""
    return float(Experiment(without_classes(dataset, unknown)).predict(judged).far.mean())


def strangers(dataset: Dataset) -> list[float]:
    """The far share of ordinary new rows, and of those of a class that was left out. A fifth of each at a time."""
    rows = dataset.labelled
    labels, fold = dataset.labels[rows], deal(dataset.labels[rows], 5, 0)
    ordinary = [rows[fold == number] for number in range(5)]
    left_out = [rows[labels % 5 == number] for number in range(5)]
    return [float(np.mean([far_share(dataset, part, part) for part in parts])) for parts in (ordinary, left_out)]


def far_rows() -> None:
    download_if(lambda _: True)
    heading("Flagged as far", "Ordinary new rows", "Classes left out", "Unrelated text", "The test file")
    questions = read_table(FOLDER / "bank-questions.csv")
    for encoder in ("words", "meaning"):
        dataset = build_dataset(questions, replace(guess_roles(questions), text_encoder=encoder))
        texts = dataset.features[0].content
        items = np.array([[texts.add(text)] for text in UNRELATED], float)
        experiment = Experiment(dataset)
        unrelated = replace(experiment.predictor(), far_test=experiment.far_test()).predict(items).far.mean()
        line([f"Bank questions, {encoder}", *(f"{share:.1%}" for share in (*strangers(dataset), unrelated)), "–"])
    photos = read_table(FOLDER / "groceries-train.zip")
    roles = replace(guess_roles(photos), picture_encoder="photos")
    test = match_columns(photos, roles, read_table(FOLDER / "groceries-test.zip", first=photos))
    dataset = build_dataset(photos, roles, test)
    later = Experiment(dataset).predict(dataset.new_rows).far.mean()
    line(["Groceries, photos", *(f"{share:.1%}" for share in strangers(dataset)), "–", f"{later:.1%}"])


def run() -> None:
    promises()
    if not QUICK:
        far_rows()

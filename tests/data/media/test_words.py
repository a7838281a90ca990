import pytest

from knn_gui.data.media.words import count_words, words_of
from knn_gui.ui.results.votes import highlighted


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't STOP_me, 2 Straße!", ["don't", "stop", "me", "2", "strasse"]),
        ("cafe\N{COMBINING ACUTE ACCENT} café", ["café", "café"]),
        ("दाल, दिल। किताबें", ["दाल", "दिल", "किताबें"]),
        ("தமிழ் மொழி", ["தமிழ்", "மொழி"]),
        ("كَتَبَ الدرس", ["كَتَبَ", "الدرس"]),
        ("iPhone手机壳", ["iphone", "手", "机", "壳", "手机", "机壳"]),
        ("กินข้าว", ["กิน", "นข้", "ข้า", "าว", "กินข้", "นข้า", "ข้าว"]),
        ("ก็", ["ก็"]),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


def test_turkish_capitals_meet_their_small_letters():
    assert words_of("İLGİNÇ ILIK Işık") == words_of("ilginç ılık ışık")


def test_prose_is_told_from_a_name_in_any_script():
    assert [count_words(text) for text in ("किताबें", "สมชาย", "王小明", "room 12")] == [1, 1, 1, 1]
    assert min(map(count_words, ("वह घर गया", "ผมชอบกินข้าวผัดมาก", "我的银行卡丢了"))) >= 3


def test_shared_words_are_marked_whole():
    marked = highlighted("<दिल> दाल İYİ", set(words_of("दिल iyi")))
    assert [part.partition("<")[0] for part in marked.split("'>")[1:]] == ["दिल", "İYİ"] and marked.startswith("&lt;")

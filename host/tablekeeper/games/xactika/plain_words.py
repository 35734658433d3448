"""What the "plain words" setting says in place of a card player's terms.

The terms are swapped in order, so a phrase comes before the words in it. A trick is "taken", but to take a
turn means something else, in both languages: there it is won.
"""

_ENGLISH = {
    "take the most trick": "win the most trick",
    "take the fewest trick": "win the fewest trick",
    "take exactly the trick": "win exactly the trick",
    "take this trick": "win this trick",
    "take the trick": "win the trick",
    "Take the trick": "Win the trick",
    "take a trick": "win a trick",
    "takes this trick": "wins this trick",
    "takes the trick": "wins the trick",
    "takes trick": "wins trick",
    "took a ": "won a ",
    "took th": "won th",
    "took trick": "won trick",
    "taken this trick": "won this trick",
    "each take": "each win",
    "each took": "each won",
    "player took": "player won",
    "will take": "will win",
    " take?": " win?",
    "suit": "mark",
    "Suit": "Mark",
    "trick": "turn",
    "Trick": "Turn",
    "round": "game",
    "Round": "Game",
}

_TAKING_TRICKS = {
    "トリックを多く取る": "なるべく多くのターンで勝つ",
    "トリックをなるべく取らない": "なるべくターンで勝たない",
    "何トリック取り": "何回勝ち",
    "取ったトリック数": "勝った回数",
    "取るトリック数": "勝つ回数",
    "トリック数": "勝ち数",
    "トリックを取る": "ターンで勝つ",
    "トリックを取り": "ターンで勝ち",
    "トリックを取っ": "ターンで勝っ",
    "トリックを獲得": "ターンで勝利",
    "トリックはまず取れません": "ターンはまず勝てません",
    "が取りました": "が勝ちました",
}

_LEADING = {
    "、最初の1枚を出すことを「リード」": "",
    "最初の宣言とリードは": "宣言もカードも、最初は",
    "次のリードをします": "次は最初に出します",
    "リードされていません": "最初の1枚が出ていません",
    "でもリードできます": "も最初に出せます",
    "1枚目でリードし": "1枚目を出し",
    "でリードし": "を最初に出し",
    "リードし": "最初に出し",
    "リードする": "最初に出す",
    "のリード": "が最初に出す番",
    "リード": "最初の1枚",
}

_FOLLOWING = {
    "これを「フォロー」といいます。": "",
    "フォロー違反": "マーク違反",
    "フォローはできて": "マークは合って",
    "フォローしてい": "マークが合ってい",
    "フォローでき": "マークを合わせられ",
    "フォローされ": "マークを合わせられ",
    "フォローする": "マークを合わせる",
    "フォローし": "マークを合わせ",
    "フォロー": "マークを合わせる",
}

_TERMS = {
    "最後に宣言するディーラー": "最後に宣言する人",
    "最後のディーラー": "最後に宣言する人",
    "ディーラー": "配る人",
    "スート": "マーク",
    "トリック": "ターン",
    "ラウンド": "ゲーム",
}

PLAIN_WORDS = {"en": _ENGLISH, "ja": _TAKING_TRICKS | _LEADING | _FOLLOWING | _TERMS}

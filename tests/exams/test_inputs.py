from fractions import Fraction

import pytest

from pacsym.errors import InputError
from pacsym.exams.inputs.roster import Student, read_roster
from pacsym.exams.inputs.spec import read_spec

CLASS = [Student("007", "Zoé Müller"), Student("a12", "Li O'Neil")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoé Müller\na12,Li O'Neil",
        "\ufeffNom;Prénom;N° étudiant;;\r\nMüller;Zoé;007;;\r\n;;;;\r\nO'Neil;Li;a12;;\r\n",
        'Class of 2025\n\nName\tID\n"Zoe\u0301\nMüller"\t 007\u200b\nLi\u00a0O\'Neil\t="a12"\n',
        "First name,Surname,ID number,Email address\nZoé,Müller,007,z@x.org\nLi,O'Neil,a12,l@x.org\n",
        "Student,ID,Section\n    Points Possible,,\nZoé Müller,007,A\nLi O'Neil,a12,B\n",
        "sep=|\nid|name\n007|Zoé Müller\na12|Li O'Neil\n",
        "id,name\n007.0,Zoé Müller\na12,Li O'Neil",
        "007,Zoé,Müller\na12,Li,O'Neil\n",
        pytest.param(
            "\nXX_CONTEXTE_SAISIE_XX\nAnnee_universitaire;2025/2026\nCode_objet;M1\n\nXX_ETUDIANTS_XX\n"
            "Code_etudiant;Nom_patronymique;Prenom;Note;Bareme\n007;Müller;Zoé;;20\na12;O'Neil;Li;;20\n",
            id="Apogee",
        ),
        pytest.param(
            "XX-APO_COLONNES-XX\napoL_a01_code\t\tNuméro\nXX-APO_VALEURS-XX\napoL_a01_code\tapoL_a02_nom\t"
            "apoL_a03_prenom\nNuméro\tNom\tPrénom\n007\tMüller\tZoé\na12\tO'Neil\tLi\n",
            id="Apogee's grade file",
        ),
        pytest.param(
            "Student,ID,SIS User ID,Section,Quiz (7)\n,,,,Manual Posting\n    Points Possible,,,,20.00\n"
            'Zoé Müller,007,S1,A,14.00\nLi O\'Neil,a12,S2,A,\n"Student, Test",99,,A,\n',
            id="Canvas",
        ),
        pytest.param(
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
            "#007,#zm,Müller,Zoé,#\n#a12,#lo,O'Neil,Li,#\n",
            id="Brightspace",
        ),
        pytest.param(
            "First name,Last name,ID number,Username\nZoé,Müller,,007\nLi,O'Neil,,a12\n", id="empty ids"
        ),
        pytest.param("007,Zoé Müller,12.5\na12,Li O'Neil,3\n", id="grades"),
        pytest.param("007,Zoé\tMüller\na12,Li O'Neil\n", id="a tab in a name"),
        pytest.param("007;Zoé Müller;B+\na12;Li O'Neil;ABS\n", id="letter grades"),
    ],
)
def test_rosters_as_they_are_saved(saved, text):
    assert read_roster(saved(text)) == CLASS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\na1,X\nb2,Y\n\nA1 ,Z\na1,W\n", "rows 2, 5 and 6 have the same id"),
        ("id,name\n1,X\n,Y\n", "row 3 has no id"),
        ("id,name\n1,Müller, Zoé\n", "row 2 has 3 cells"),
        ("id,name\n2.20123E+11,X\n", "rounded the id"),
        ("id,name\n1,X\nTotal,1\n", "row 3, 'Total', is not a student"),
        ("id,name\n1,X\nid,name\n2,Y\n", "row 3, 'id', is not a student"),
        ("id,name\n1,X\x07\n", "control character U[+]0007"),
        ("pupil,grade\nX,1\n", "no column is headed 'id'"),
        ("id,name\n", "no student"),
        ("id,name\n1,X\n---\n", "row 3, '---', is not a student"),
        ("", "empty"),
        ("id,name\n1,Zoé\n".encode("cp1252"), "not UTF-8"),
        ("id\n" + "\n".join(map(str, range(5001))), "the limit is 5,000"),
        ("id,prénom,cognome\n1,Ada,Rossi\n2,Ugo,Neri\n", "column 3, 'cognome', is ambiguous"),
        ("1,2201,Ann Lee\n2,2202,Bob Ray\n", "the ids are ambiguous"),
        ("2201,Ann Lee,Physics\n2202,Bob Ray,Maths\n", "column 3 is ambiguous"),
        ("name,ID number,email\nAnn,7,a@x.org\nBob,,b@x.org\n", "row 3 has no id.*from 'email'"),
    ],
    ids=range(17),
)
def test_bad_rosters(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_roster(saved(content))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_a_roster_in_a_named_encoding(saved, encoding):
    assert read_roster(saved("id\tname\r\n007\tZoé Müller\r\n".encode(encoding)), encoding) == CLASS[:1]


def test_an_id_is_never_a_path():
    ids = ["../x", "/x", "x", "x/", "a b", "a_b", "a/b", ".", "..", "NUL", "-rf", "李", "C:\\x", "y" * 200]
    stems = [Student(identifier).file_stem for identifier in ids]
    assert len(set(stems)) == len(ids) and stems[2] == "x" and stems[9] != "NUL"
    assert all(stem[0].isalnum() and len(stem) < 60 and not set(stem) & set("./\\: ") for stem in stems)


def test_an_exam_file(saved, tmp_path):
    spec = read_spec(
        saved(
            '\ufefftitle = "Partiel"\r\nlanguage = "fr"\r\nderivations = "notes.deriv"\r\n'
            "[questions]\r\nradon = 2\r\n"
            "[points]\r\nradon = 1.5\r\n[parameters]\r\neps = { min = 0.07, max = 0.2 }\r\n"
            "H = { min = 1, max = 4 }\r\ndelta = [0.1, 1e-3]\r\n"
        )
    )
    assert (spec.title, spec.language, spec.derivations) == ("Partiel", "fr", (tmp_path / "notes.deriv",))
    assert (spec.questions, spec.points) == ({"radon": 2}, {"radon": Fraction(3, 2)})
    assert {name: " ".join(map(str, values)) for name, values in spec.parameters.items()} == {
        "eps": "7/100 2/25 9/100 1/10 1/5",
        "H": "1 2 3 4",
        "delta": "1/10 1/1000",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('seed = 1\ntitel = "x"', "input:2: there is no setting 'titel'; did you mean 'title'"),
        ("[questions]\nwrongstep = 1", "input:2: .*did you mean 'wrong_step'"),
        ('[questions]\nradon = 1\ntitle = "x"', "'title' is a setting of the whole exam"),
        ("[questions]\nradon = 0", "sum is from 1 to 500"),
        ("[questions]\nradon = true", "must be an integer"),
        ("count = 1.5", "must be an integer from 1 to 500"),
        ('language = "de"', "choose among en, fr"),
        ("title = “x”", "not valid TOML"),
        ("[points]\nradon = -1", "more than 0"),
        ("[parameters]\neps = nan", "made of numbers"),
        ("[parameters]\neps = 1e999999999", "made of numbers"),
        ("[parameters]\neps = { min = 2, max = 1 }", "min is at most its max"),
        ("[parameters]\neps = []", "1 to 200 values"),
        ("questions = 3", "must be a table"),
        ("", "sets nothing"),
        ("topics = " + "[" * 5000, "not valid TOML"),
        ("seed = " + "7" * 5000, "an integer has too many digits"),
    ],
    ids=range(17),
)
def test_bad_exam_files(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_spec(saved(text))

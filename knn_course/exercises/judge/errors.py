"""Plain words for the exceptions that learners meet most."""

import re

# Tried in order against "ErrorType: message". \1 is the pattern's first group.
_EXPLANATIONS = {
    r"^SyntaxError: invalid (non-printable )?character": "This line holds a character that Python "
    "cannot read, such as a curly quote or a special space. Retype it instead of pasting it.",
    r"^SyntaxError|^IndentationError|^TabError": "Python cannot read the cell: it has a syntax "
    "error. Check its brackets, colons and indentation.",
    r"^NotImplementedError": "Part of the answer is still the placeholder. Replace every "
    "`raise NotImplementedError()` with your own code.",
    r"^NameError: name '(\w+)'": r"Your code uses the name `\1`, which is not defined. Is it "
    "misspelt, or does it need an import?",
    r"^UnboundLocalError.*?'(\w+)'": r"`\1` is used before it has been given a value. Does every "
    "path through your code set it first?",
    r"^ModuleNotFoundError: No module named '(\w+)": r"Your code imports `\1`, which is not "
    "installed here.",
    r"MemoryError": "Your code used too much memory.",
    r"^RecursionError": "Your function calls itself without end.",
    r"^ZeroDivisionError": "Your code divides by zero. Does this input need a rule of its own, "
    "or is the divisor not what you meant?",
    r"truth value of an? (array|Series|DataFrame)": "A whole array is used as one true-or-false "
    "value (in `if`, `and`, `or`, or Python's `max` and `min`). Do you mean any of its entries, "
    "all of them, or each in turn?",
    r"can be converted to Python scalars": "A whole array is handed to something that takes a "
    "single number, such as `float` or a `math` function. NumPy's functions take arrays.",
    r"bitwise_xor|operand type\(s\) for \^": "In Python `^` is not a power. That is `**`.",
    r"bitwise_(and|or)|operand type\(s\) for [&|]": "`&` and `|` join true-or-false values, and "
    "they bind tighter than `==` or `<`. Does each comparison have its own brackets?",
    r"Cannot cast ufunc .* to dtype\('int": "An in-place operation such as `/=` tries to store "
    "fractions in an array of integers.",
    r"Integers to negative integer powers": "NumPy will not raise integers to a negative power, "
    "and this input holds integers.",
    r"'numpy.ndarray' object has no attribute '(append|count|index|pop|remove|extend)'": r"`.\1` "
    "belongs to lists, but this value is a NumPy array.",
    r"'(list|tuple)' object has no attribute|list indices must be|for .*: 'list' and": (
        "A plain list is used as if it were a NumPy array."
    ),
    r"can only concatenate list": "`+` joins one list to another. It does not add a number to each "
    "item, as it does for an array.",
    r"can't multiply sequence by non-int": "A list or a string is multiplied as if it were a NumPy "
    "array.",
    r"array split does not result in an equal division": "`np.split` makes equal parts only, and "
    "this input does not divide evenly.",
    r"return arrays must be of ArrayType": "A NumPy function such as `np.sqrt` is given one "
    "argument too many. Is a bracket in the wrong place?",
    r"only integer scalar arrays": "An array is given where one whole number is needed. A list or "
    "a string cannot be indexed by an array, and `range` takes a length.",
    r"string indices must be": "A string is indexed as if it were an array or a dictionary.",
    r"^TypeError: (sum|min|max|abs)\(\).*keyword|'axis' is an invalid keyword": "Python's own "
    "`sum`, `min`, `max` and `abs` take no `axis` or other NumPy option. Use NumPy's version.",
    r"'str' object cannot be interpreted as an integer": "A word is given where a whole number is "
    "needed. Is it a label, or an option that has to be passed by name, as in `kind=...`?",
    r"list assignment index out of range": "This line assigns to a position that the list does not "
    "have yet. A list grows with `.append`.",
    r"^AttributeError: module '([\w.]+)' has no attribute '(\w+)'": r"`\1` has no `\2`. Is that "
    "name misspelt, or does it belong somewhere else?",
    r"unary -: '(numpy\.)?str|not contain a loop.*(U\d|StrDType)": "This line does arithmetic on "
    "text. Is a label, or the name of a mode, used where a number is needed?",
    r"only integers, slices": "An array is indexed with something that is not a position, such as "
    "a label or a float.",
    r"(\w+)\(\) (takes \d|takes from|missing \d|got an unexpected|got multiple)": r"`\1` is called "
    "with other arguments than it takes. Compare this line with its definition.",
    r"'NoneType' object|'NoneType' and|and 'NoneType'": "A value in this line is `None`. Methods "
    "such as `.sort()` and `.append()` return `None`, and so does a function with no `return`.",
    r"'(builtin_function_or_method|method|function)'": "A function or method is used as a value "
    "without being called. Are its round brackets missing?",
    r"'(numpy\.\w+|int|float|list|tuple)' object is not callable": "A value is called as if it "
    "were a function. Should those be square brackets, or has a variable taken a function's name?",
    r"arrays used as indices must be": "The array in square brackets holds values, such as "
    "distances or shares, where whole-number positions are needed. Are the two mixed up?",
    r"'(numpy\.)?float\d*' object cannot be interpreted as an integer|slice indices must be": (
        "A position or a count has to be a whole number, but this one is a float. Is it a value "
        "from your data where a length was meant, or the result of `/`?"
    ),
    r"could not be broadcast|could not broadcast|mismatch in its core dimension|not aligned": (
        "Two arrays in this line have shapes that do not fit together. Print their `.shape`."
    ),
    r"shapes of a and weights differ": "`np.average` needs one number as a weight for each value. "
    "Is it given the name of a mode, or an array of another length?",
    r"^AxisError": "This line asks for an axis that the array does not have. Print its `.shape`.",
    r"too many indices for array|invalid index to scalar": "This line indexes a value along more "
    "axes than it has. Print its `.shape`.",
    r"kth\(=.*out of bounds": "A partition is asked for a position past the end of the array. "
    "Positions start at 0: what happens when every row is wanted?",
    r"out of bounds|index out of range": "This line asks for a position past the end of the "
    "array. Positions run from 0 to the length minus 1.",
    r"^NotFittedError|has not been fitted": "A model is asked to predict or transform before it "
    "has been fitted.",
    r"not found in axis": "This line drops something that is not there. Without `columns=`, "
    "`drop` looks among the rows.",
    r"^KeyError: \(": "Single square brackets take one name. Several columns need a list.",
    r"^KeyError: np\.\w+\((.{1,60})\)$": r"This line looks up \1, and there is no such key. Does a "
    "dictionary need a starting value for it?",
    r"^KeyError: (.{1,60})$": r"This line looks up \1, and there is no such key or column.",
    r"^KeyError": "This line looks up a key or a column that is not there.",
    r"'Series' object has no attribute '(lower|upper|strip|title|split)'": r"`.\1` works on one "
    "string. For a whole column of them, go through `.str`.",
    r"math domain error|expected a nonnegative input": "This line takes the root of a negative "
    "number. Is a sign wrong, or has rounding left a 0 just below 0?",
    r"not supported between instances of .*'str'|Invalid comparison between": "This line compares "
    "text with a number. Does it run over a column of words?",
    r"n_neighbors <= n_samples_fit": "A model is asked for more neighbours than it has rows.",
    r"could not convert string to float": "Text reaches a step that needs numbers.",
    r"Input .*contains NaN|X contains NaN": "Missing values reach a step that cannot take them.",
    r"Found array with 0 sample|zero-size array|of an empty sequence|argument is empty|"
    r"need at least one array": (
        "This line is left with nothing to work on: an array or a list is empty."
    ),
    r"Expected 2D array": "This step needs a table of rows, even for one row, but got a 1-D array.",
    r"boolean index did not match": "A true-or-false mask has another length than the axis it "
    "selects from.",
    r"values to unpack|cannot unpack": "The number of names left of `=` or after `for` does not "
    "match the number of values.",
    r"'(int|float|numpy\.\w+)' object is not (iterable|subscriptable)|has no len|"
    r"len\(\) of unsized": "A single number is used as if it were a list or an array.",
    r"inhomogeneous shape|setting an array element with a sequence": "Items of different sizes "
    "are put into one array.",
    r"all the input array": "Arrays whose shapes do not fit together are being joined. Print "
    "their `.shape`, and check the axis.",
    r"unhashable type": "An array or a list is used as a dictionary key or put in a set.",
    r"'([\w.]+)' object has no attribute '(\w+)'": (
        r"This `\1` has no `\2`. Is that name misspelt, or was it never stored?"
    ),
}


def explain_error(error: str, message: str) -> str | None:
    for pattern, explanation in _EXPLANATIONS.items():
        if found := re.search(pattern, f"{error}: {message}"):
            return found.expand(explanation)
    return None

"""Words that carry no meaning of their own."""

FILLERS = frozenset(
    """a about after again all also am an and any anything are as at be because been before being but
    by can could d did didn do does doesn doing don for from get go going had has have he her
    here him his how i if in into is isn it its just know let like ll m may me might more much
    must my need no not now of off ok okay on once onto via one only or other our out over please re
    really s say she should so some something such t than that the their them then there these
    they thing things this those to too up us ve very want was way we well were what when where
    which while who why will with won would yes yet you your""".split()
)

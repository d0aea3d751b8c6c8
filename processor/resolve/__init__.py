"""From what the files say to one resolved month: dates, types, lists, who is who, and what was rated before."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('sources', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Episode',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rule_name', models.CharField(max_length=30)),
                ('subject', models.CharField(max_length=250)),
                ('title', models.CharField(max_length=300)),
                ('url', models.CharField(max_length=300)),
                ('level', models.PositiveSmallIntegerField(help_text='The worst so far.')),
                ('reason', models.TextField(help_text='Why it reached that level.')),
                ('latest', models.TextField(blank=True, help_text='How it stands since, while it is open.')),
                ('eased_by', models.PositiveSmallIntegerField(default=0, help_text='Levels, while it is open.')),
                ('predicted', models.BooleanField(default=False, help_text='That level was not measured.')),
                ('started_on', models.DateField()),
                ('ended_on', models.DateField(null=True)),
                ('withdrawn', models.BooleanField(default=False, help_text='Later data showed it to be wrong.')),
                ('acknowledged_at', models.DateTimeField(null=True)),
                ('acknowledged_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
                ('place', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.place')),
            ],
            options={
                'ordering': ['-started_on', '-id'],
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('opened', 'Alert'), ('escalated', 'Worse'), ('corrected', 'Corrected'), ('cleared', 'All clear'), ('lapsed', 'Closed'), ('withdrawn', 'Withdrawn')], max_length=10)),
                ('day', models.DateField()),
                ('message', models.TextField()),
                ('episode', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='alerts.episode')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Delivery',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('webhook', models.URLField(blank=True, help_text='Empty for an email.', max_length=500)),
                ('secret', models.CharField(blank=True, max_length=64)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, help_text='The next try; none once sent or given up.', null=True)),
                ('attempts', models.PositiveSmallIntegerField(default=0)),
                ('sent_at', models.DateTimeField(null=True)),
                ('error', models.TextField(blank=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('event', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='deliveries', to='alerts.event')),
            ],
        ),
        migrations.CreateModel(
            name='Subscription',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rule_name', models.CharField(max_length=30)),
                ('webhook', models.URLField(blank=True, help_text='Leave it empty for email.', max_length=500)),
                ('secret', models.CharField(blank=True, help_text="Signs the webhook's requests.", max_length=64)),
                ('place', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.place')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='subscriptions', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddIndex(
            model_name='episode',
            index=models.Index(fields=['rule_name', 'subject', 'started_on'], name='alerts_epis_rule_na_429d83_idx'),
        ),
        migrations.AddConstraint(
            model_name='episode',
            constraint=models.UniqueConstraint(condition=models.Q(('ended_on', None)), fields=('rule_name', 'subject'), name='one_open_episode'),
        ),
        migrations.AddConstraint(
            model_name='episode',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('acknowledged_at', None), ('acknowledged_by', None)), models.Q(('acknowledged_at__isnull', False), ('acknowledged_by__isnull', False)), _connector='OR'), name='acknowledged_by_and_at'),
        ),
        migrations.AddIndex(
            model_name='delivery',
            index=models.Index(condition=models.Q(('due_at', None), _negated=True), fields=['due_at'], name='unsent'),
        ),
        migrations.AddConstraint(
            model_name='delivery',
            constraint=models.UniqueConstraint(fields=('event', 'user', 'webhook'), name='told_once'),
        ),
    ]
